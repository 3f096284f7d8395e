import json

import pytest

from runbooks.fleet.secrets import redact_field, redact_object

# It looks like no secret, so only its place can give it away.
CANARY = "yellow canary"
FLEET, RANCHER = "fleet.cattle.io/v1alpha1", "management.cattle.io/v3"
HELM = {"helm": {"chart": "app", "values": {"db": {"hosts": [CANARY]}}}}
ENV = [{"name": "DSN", "value": CANARY}, {"name": "HTTPS_PROXY", "value": CANARY}]
PATCH = json.dumps({"data": {"dsn": CANARY}})
MODIFIED = {"modifiedStatus": [{"kind": "ConfigMap", "patch": PATCH}]}
APPLIED = {
    "objectset.rio.cattle.io/applied": CANARY,
    "kubectl.kubernetes.io/last-applied-configuration": CANARY,
}
POD = {"spec": {"initContainers": [{"env": ENV}], "containers": [{"args": ["--username", CANARY]}]}}


def make(api_version, kind, name="app", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


@pytest.mark.parametrize(
    "obj",
    [
        make(FLEET, "Bundle", spec=HELM),
        make(FLEET, "Bundle", spec={"targets": [HELM]}),
        make(FLEET, "Bundle", spec={"resources": [{"name": "a.yaml", "content": CANARY}]}),
        make(FLEET, "BundleDeployment", spec={"options": HELM, "stagedOptions": HELM}),
        make(FLEET, "BundleDeployment", status=MODIFIED),
        make(FLEET, "BundleDeployment", status={"modifiedStatus": [{"patch": PATCH[:-2]}]}),
        make(FLEET, "HelmOp", spec=HELM),
        make(FLEET, "Content", content=CANARY),
        make(FLEET, "Cluster", spec={"templateValues": {"a": CANARY}}),
        make(FLEET, "Cluster", spec={"agentEnvVars": ENV, "clientID": CANARY}),
        make(FLEET, "ClusterRegistration", spec={"clientRandom": CANARY, "clientID": CANARY}),
        make(FLEET, "GitRepo", status={"summary": {"nonReadyResources": [MODIFIED]}}),
        make(FLEET, "GitRepo", status={"resources": [{"perClusterState": [{"patch": PATCH}]}]}),
        make(FLEET, "GitRepo", status={"conditions": [{"message": f"a/b modified {PATCH}"}]}),
        make(FLEET, "GitRepo", spec={"repo": "https://bob:canary@git.example.com/a"}),
        make(FLEET, "GitRepo", metadata={"name": "app", "annotations": APPLIED}),
        make(RANCHER, "Cluster", spec={"agentEnvVars": ENV}, status={"appliedAgentEnvVars": ENV}),
        make(RANCHER, "Cluster", status={"serviceAccountToken": CANARY}),
        make(RANCHER, "ClusterRegistrationToken", status={"nodeCommand": CANARY}),
        make(RANCHER, "Setting", "admin-password", value=CANARY, default=CANARY),
        make("provisioning.cattle.io/v1", "Cluster", spec={"rkeConfig": {"chartValues": [CANARY]}}),
        make("apps/v1", "Deployment", spec={"template": POD}),
        make("v1", "ConfigMap", "rancher-config", data={"fleet": CANARY}, binaryData={"a": CANARY}),
        make("v1", "ConfigMap", "fleet-agent", data={"config": json.dumps({"clientID": CANARY})}),
        make("v1", "ConfigMap", "fleet-controller", data={"config": CANARY}),
        make("v1", "Secret", data={"values": CANARY}, stringData={"kubeconfig": CANARY}),
    ],
    ids=lambda obj: obj["kind"],
)
def test_no_hiding_place_leaks(obj):
    before = json.dumps(obj)
    safe = redact_object(obj)
    assert "canary" not in json.dumps(safe)
    assert redact_object(safe) == safe
    assert json.dumps(obj) == before


def test_what_diagnosis_needs_stays():
    values = {
        "password": "${ .ClusterValues.password }",
        "url": 'https://${ get .ClusterLabels "site" }.example.com',
        "tier": '${ .ClusterValues.tier | default "gold" }',
        "zone": "global.fleet.clusterLabels.zone",
        "enabled": True,
    }
    selector = {"matchExpressions": [{"key": "env", "operator": "In", "values": ["prod"]}]}
    spec = {
        "helm": {"values": values},
        "resources": [{"name": "chart/Chart.yaml", "content": CANARY}, {"name": "empty"}],
        "targets": [{"clusterSelector": selector}],
    }
    safe = redact_object(make(FLEET, "Bundle", spec=spec, status=MODIFIED))
    assert safe["spec"] == {
        "helm": {
            "values": values
            | {
                "url": '[redacted]${ get .ClusterLabels "site" }[redacted]',
                "tier": '${ .ClusterValues.tier | default "[redacted]" }',
            }
        },
        "resources": [{"name": "chart/Chart.yaml", "content": "[redacted]"}, {"name": "empty"}],
        "targets": [{"clusterSelector": selector}],
    }
    assert json.loads(safe["status"]["modifiedStatus"][0]["patch"]) == {
        "data": {"dsn": "[redacted]"}
    }


def test_names_of_secrets_stay():
    spec = {"clientSecretName": "git", "webhookSecret": "hook", "ociRegistrySecret": "oci"}
    repo = make(FLEET, "GitRepo", spec=spec)
    assert redact_object(repo) == repo


def test_the_controllers_configuration_stays_json():
    config = {"apiServerURL": "https://rancher.example.com", "bootstrap": {"repo": "https://a:b@c"}}
    safe = redact_object(
        make("v1", "ConfigMap", "fleet-controller", data={"config": json.dumps(config)})
    )
    assert json.loads(safe["data"]["config"]) == config | {
        "bootstrap": {"repo": "https://[redacted]@c"}
    }


def test_equal_client_ids_stay_equal_wherever_they_are():
    def ids(value):
        config = {"config": json.dumps({"clientID": value})}
        agent = redact_object(make("v1", "ConfigMap", "fleet-agent", data=config))
        namespace = make("v1", "Namespace", metadata={"name": "kube-system", "uid": value})
        return {
            redact_object(make(FLEET, "Cluster", spec={"clientID": value}))["spec"]["clientID"],
            json.loads(agent["data"]["config"])["clientID"],
            redact_object(namespace)["metadata"]["uid"],
        }

    assert len(ids("one")) == 1
    assert ids("one") != ids("two")
    assert ids("") == {""}


RANCHER_ENV = ("spec", "template", "spec", "containers", "[rancher]", "env")


@pytest.mark.parametrize(
    ("resource", "path", "value"),
    [
        ("deployments.apps", (*RANCHER_ENV, "[CATTLE_TOKEN]", "value"), CANARY),
        ("deployments.apps", (*RANCHER_ENV, "[DSN]"), {"value": CANARY}),
        ("deployments.apps", (*RANCHER_ENV, "[CATTLE_SERVER_URL]", "value"), "https://a:canary@b"),
        ("deployments.apps", RANCHER_ENV, ENV),
        ("bundles.fleet.cattle.io", ("spec", "helm", "values", "a", "b"), CANARY),
        ("bundles.fleet.cattle.io", ("spec", "resources", "[a.yaml]", "content"), CANARY),
        ("bundles.fleet.cattle.io", ("spec",), HELM),
        ("bundles.fleet.cattle.io", (), make(FLEET, "Bundle", spec=HELM)),
        ("bundles.fleet.cattle.io", ("metadata", "annotations", min(APPLIED)), CANARY),
        ("configmaps", ("data", "fleet"), CANARY),
        ("configmaps", ("data", "config"), json.dumps({"clientID": CANARY})),
        ("secrets", ("data", "a"), CANARY),
    ],
)
def test_a_secret_field_is_masked(resource, path, value):
    assert "canary" not in json.dumps(redact_field(resource, path, value))


@pytest.mark.parametrize(
    ("resource", "path", "value"),
    [
        ("deployments.apps", (*RANCHER_ENV, "[CATTLE_SERVER_URL]", "value"), "https://a.example"),
        ("deployments.apps", (*RANCHER_ENV, "[CATTLE_ELECTION_LEASE_DURATION]"), {"value": "30s"}),
        ("deployments.apps", (*RANCHER_ENV, "[CATTLE_TOKEN]", "value"), None),
        ("deployments.apps", (*RANCHER_ENV[:-1], "image"), "rancher/rancher:v2.12.0"),
        ("clusters.fleet.cattle.io", ("spec", "redeployAgentGeneration"), 3),
        ("clusters.fleet.cattle.io", ("metadata", "annotations", "a/b"), "2026-01-01T00:00:00Z"),
        ("gitrepos.fleet.cattle.io", ("spec", "paths", "[0]"), "apps"),
        ("gitrepos.fleet.cattle.io", ("status", "resources"), [{"perClusterState": {}}]),
        ("settings.management.cattle.io", ("value",), "https://rancher.example.com"),
        ("configmaps", ("data", "config"), '{"agentImage": "rancher/fleet-agent:v0.13.0"}'),
    ],
)
def test_a_harmless_field_comes_back_equal(resource, path, value):
    assert redact_field(resource, path, value) == value
