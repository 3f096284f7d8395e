"""Harvester's support bundle, and Bundles whose BundleDeployments cannot be read."""

import json
import re
import zipfile
from collections import defaultdict

import pytest
import yaml

from kube.errors import NotCaptured
from kube.objects import ref_of
from runbooks.authoring.testing import START
from runbooks.core.clock import format_time
from runbooks.fleet.dump import open_evidence
from runbooks.triage import triage
from tests.harness.cli import fleetmedic
from tests.runbooks.workshop import transcript

TAKEN = ("fleet-default", "fleet-local", "cattle-system", "cattle-fleet-system")
KINDS = (
    "namespaces pods configmaps deployments.apps settings.management.cattle.io"
    " clusters.fleet.cattle.io bundles.fleet.cattle.io gitrepos.fleet.cattle.io"
)
SUMMARIES = """
    management:
      objects:
        - kind: Bundle
          metadata:
            name: shop-web
            annotations:
              objectset.rio.cattle.io/owner-gvk: management.cattle.io/v3, Kind=ManagedChart
              objectset.rio.cattle.io/owner-name: web
          status:
            conditions:
              - {type: Ready, status: "False", lastUpdateTime: now-1h, message: "Modified(1)"}
            summary:
              nonReadyResources:
                - name: fleet-default/edge-1
                  bundleState: Modified
                  modifiedStatus:
                    - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, missing: true}
                - name: fleet-default/edge-2
                  bundleState: ErrApplied
                  message: 'namespaces "shop" not found'
                - {name: fleet-default/edge-3, bundleState: Pending}
                - {name: gone}
        - apiVersion: v1
          kind: ConfigMap
          metadata: {name: kube-root-ca.crt, namespace: fleet-local}
          data: {empty: ""}
"""
FOUND = {"bundle-modified-drift", "manifest-rejected"}


def as_bundled(objects):
    metadata = {"continue": "", "resourceVersion": "7"}
    listed = json.dumps(
        {"apiVersion": "v1", "items": objects, "kind": "List", "metadata": metadata}
    )
    return yaml.safe_dump(json.loads(re.sub(r'(?<!\\)""|(?<=: )null', '"null"', listed)))


@pytest.fixture
def files(shop):
    management, lists = shop.scenario(SUMMARIES).management, defaultdict(list)
    for obj in (obj for kind in KINDS.split() for obj in management.find(kind)):
        resource, namespace, _ = ref_of(obj)
        if not namespace or namespace in TAKEN:
            place = f"namespaced/{namespace}" if namespace else "cluster"
            lists[f"yamls/{place}/{obj['apiVersion']}/{resource.partition('.')[0]}.yaml"].append(
                obj
            )
    return {name: as_bundled(objects) for name, objects in lists.items()} | {
        "metadata.yaml": f'bundlename: ""\nbundlecreatedat: "{format_time(START)}"\n',
        "bundleGenerationError.log": "Failed to get /apis/batch/v1/namespaces/a/jobs: timeout\n",
        "nodes/node1.zip": b"PK\x03\x04",
        "logs/cattle-system/rancher-1/rancher.log": "2030-01-15T02:00:00.5Z now\n",
        "logs/cattle-system/rancher-1/rancher.log.1": "2030-01-15T01:00:00.5Z before\n",
    }


def zipped(tmp_path, files):
    with zipfile.ZipFile(path := tmp_path / "supportbundle.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"supportbundle_1/{name}", content)
    return path


def test_the_zip_is_read_as_it_is_and_judged_by_its_bundles(files, tmp_path):
    done = fleetmedic("triage", "--from", zipped(tmp_path, files), "-o", "json")
    assert (done.code, done.err, done.json["time"]) == (1, "", format_time(START))
    assert {each["runbook"] for each in done.json["findings"]} == FOUND
    for finding in done.json["findings"]:
        assert "from the Bundle's summary" in str(finding["evidence"])
        assert "from the ManagedChart fleet-default/web" in str(finding["evidence"])


def test_a_missing_file_means_an_empty_list_only_where_nothing_failed(files, tmp_path):
    cut = "yamls/namespaced/cattle-fleet-system/v1/pods.yaml"
    dump = open_evidence([zipped(tmp_path, files | {cut: files[cut][:300].rpartition("\n")[0]})])
    assert [each.split()[2] for each in dump.warnings] == [f"supportbundle_1/{cut}:1:"]
    assert dump.find("gitrepos.fleet.cattle.io", "fleet-local") == []
    assert dump.find("configmaps", "fleet-local")[0]["data"] == {"empty": ""}
    texts = [dump.logs("cattle-system", "rancher-1", "rancher", previous=x)[0].text for x in (0, 1)]
    assert texts == ["now", "before"]
    unknown = [("jobs.batch", "fleet-local"), ("pods", "cattle-fleet-system"), ("pods", "shop")]
    for place in (*unknown, ("secrets", "fleet-local")):
        with pytest.raises(NotCaptured):
            dump.find(*place)


def test_a_user_who_may_not_read_bundledeployments_gets_findings_and_no_all_clear(shop):
    shop.scenario(SUMMARIES + "      forbid: [bundledeployments.fleet.cattle.io]\n")
    report = triage(shop.session().clusters, shop.catalog)
    assert {each.runbook.id for each in report.findings} == FOUND
    assert "workload-not-ready" not in report.clear
    assert any(x.startswith("forbidden: list bundledep") for x in report.unchecked_by_reason)
    run = shop.run(id="workload-not-ready")
    assert run.outcome().value == "could-not-tell", transcript(run)
