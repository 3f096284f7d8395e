"""Mistakes in one GitRepo, each of which leaves the others alone.

A fault is a generator. Up to its `yield` it causes the incident, and the rest is what the runbook
asks a person to do or, where it asks nothing, a check of the cure. Its name is also that of its
GitRepo.
"""

import base64
import gzip
import json
import random
from collections.abc import Callable
from typing import NamedTuple

import yaml

from tests.fleet.contents import app, chart, encoded, login, workload
from tests.fleet.lab.images import ABSENT_IMAGE, SHELL_IMAGE
from tests.fleet.lab.installation import CLUSTER, SYSTEM, WORKSPACE, config_map, core_object, field
from tests.fleet.lab.programs import VERSIONS
from tests.harness.kubelet import NODE

UNLUCKY_LENGTH = 1537
FAULTS = {}


class Fault(NamedTuple):
    name: str
    runbook: str
    symptom: str
    play: Callable
    manual: str
    approve: tuple
    versions: tuple
    cause: str


def fault(runbook, symptom, manual, *approve, versions=VERSIONS, cause=""):
    """`symptom` is a pattern in the status of the GitRepo or of what it made. `manual` is the
    step at which the run must stop for a person, and `approve` the steps that it may take.
    """

    def register(play):
        name = play.__name__.replace("_", "-")
        FAULTS[name] = Fault(name, runbook, symptom, play, manual, approve, versions, cause)

    return register


@fault("gitrepo-secret-missing", "authentication required", "recreate-secret", "force-sync")
def no_git_secret(fleet, name):
    fleet.git.passwords[name] = "deploy:right"
    fleet.add_gitrepo(name, app(name), clientSecretName=name)
    yield
    fleet.create(login(name, "right"))


@fault("gitrepo-secret-missing", "GitPolling", "recreate-secret", "force-sync")
def no_helm_secret(fleet, name):
    fleet.add_gitrepo(name, app(name), helmSecretName=name, helmRepoURLRegex="^https://charts/")
    yield
    fleet.create(login(name, "right"))


@fault("bundle-hash-mismatch", "does not match hash", "change-size", versions=VERSIONS[:2])
def unlucky_length(fleet, name):
    manifest = config_map(name, a="1") + "#"
    fleet.add_gitrepo(name, {"app/main.yaml": manifest})
    fleet.wait_until_deployed(f"{name}-app")
    content_name = fleet.deployment(f"{name}-app")["spec"]["deploymentID"].partition(":")[0]
    packed = fleet.get("contents", content_name, "")["content"]
    manifest += "x" * (UNLUCKY_LENGTH - len(gzip.decompress(base64.b64decode(packed))))
    fleet.git.commit(name, {"app/main.yaml": manifest})
    yield
    fleet.git.commit(name, {"app/main.yaml": f"{manifest}\n# A little longer.\n"})


@fault("inline-chart", "nil pointer evaluating", "edit-fleet-yaml")
def lost_values(fleet, name):
    helm = {"valuesFiles": ["values.yaml"]}
    fleet.add_gitrepo(name, chart(name, helm=helm))
    yield
    fleet.git.commit(name, chart(name, helm={"chart": ".", **helm}))


@fault("bundle-modified-drift", "modifiedStatus", "ignore-fields", "ignore-fields")
def edited_by_hand(fleet, name):
    fleet.add_gitrepo(name, app(name))
    fleet.wait_until_deployed(f"{name}-app")
    fleet.downstream.api.patch("configmaps", "default", name, {"data": {"a": "2"}})
    yield
    ignored = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": "default", "name": name}
    ignored["operations"] = [{"op": "remove", "path": "/data/a"}]
    fleet.git.commit(name, app(name, diff={"comparePatches": [ignored]}))


def edit(fleet, name, value):
    patch = json.dumps({"data": {"a": value}})
    fleet.downstream.kubectl("patch", "configmap", "-n", "default", name, "-p", patch)


def assert_git_decides(fleet, name, value):
    """The value is Git's again, and the next commit can change it."""
    assert fleet.downstream.api.get("configmaps", "default", name)["data"] == {"a": value}
    commit = fleet.git.commit(name, {"app/main.yaml": config_map(name, a="next")})
    fleet.wait_until_deployed(f"{name}-app", commit)
    assert fleet.downstream.api.get("configmaps", "default", name)["data"] == {"a": "next"}


@fault("bundle-modified-drift", "modifiedStatus", "", "release-fields", "force-sync")
def edited_by_mistake(fleet, name):
    fleet.add_gitrepo(name, app(name))
    fleet.wait_until_deployed(f"{name}-app")
    edit(fleet, name, "2")
    yield
    assert_git_decides(fleet, name, "1")


@fault(
    "bundle-modified-drift",
    "WaitApplied",
    "",
    "release-fields",
    "force-sync",
    versions=VERSIONS[2:],
)
def hotfix_then_commit(fleet, name):
    fleet.add_gitrepo(name, app(name))
    fleet.wait_until_deployed(f"{name}-app")
    edit(fleet, name, "2")
    fleet.wait(lambda: field(fleet.deployment(f"{name}-app"), "status.modifiedStatus"), "the drift")
    fleet.git.commit(name, {"app/main.yaml": config_map(name, a="3")})
    fleet.wait(lambda: f"default/{name} /v1, Kind=ConfigMap" in fleet.agent_log(), "the conflict")
    yield
    assert_git_decides(fleet, name, "3")


@fault("git-job-failed", "no resource found", "mend-cause")
def wrong_path(fleet, name):
    fleet.add_gitrepo(name, app(name), paths=["apps"])
    yield
    fleet.patch("gitrepos", name, {"spec": {"paths": ["app"]}})


@fault("git-job-failed", "commit not found", "mend-cause")
def wrong_branch(fleet, name):
    fleet.add_gitrepo(name, app(name), branch="master")
    yield
    fleet.patch("gitrepos", name, {"spec": {"branch": "main"}})


@fault("git-job-failed", "converting YAML", "mend-cause")
def broken_options(fleet, name):
    fleet.add_gitrepo(name, app(name) | {"app/fleet.yaml": "helm: [\n"})
    yield
    fleet.git.commit(name, app(name))


@fault("git-auth-failed", "authentication required", "replace-credential")
def wrong_password(fleet, name):
    fleet.git.passwords[name] = "deploy:right"
    fleet.create(login(name, "expired"))
    fleet.add_gitrepo(name, app(name), clientSecretName=name)
    yield
    fleet.management.api.patch("secrets", WORKSPACE, name, {"stringData": {"password": "right"}})


@fault("repo-ca-untrusted", "x509", "trust-git-server", "retry-job")
def private_ca(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=fleet.git.url(name, secure=True))
    yield
    fleet.patch("gitrepos", name, {"spec": {"caBundle": encoded(fleet.git.ca.cert_pem.bytes())}})


@fault("helm-ownership-conflict", "invalid ownership metadata", "adopt-object")
def already_there(fleet, name):
    fleet.downstream.api.create(core_object("ConfigMap", name, "default"))
    fleet.add_gitrepo(name, app(name))
    yield
    fleet.git.commit(name, app(name, helm={"takeOwnership": True}))


@fault("bundle-too-large", "too large", "shrink-bundle")
def big_file(fleet, name):
    noise = encoded(random.Random(0).randbytes(2_500_000))
    fleet.add_gitrepo(name, app(name) | {"app/video.txt": noise})
    yield
    fleet.git.commit(name, {"app/.fleetignore": "video.txt\n"})


@fault("no-targets-matched", "resourcesSha256Sum", "correct-targets")
def label_typo(fleet, name):
    def targets(env):
        return [{"clusterSelector": {"matchLabels": {"env": env}}}]

    fleet.add_gitrepo(name, app(name), targets=targets("production"))
    yield
    fleet.patch("gitrepos", name, {"spec": {"targets": targets("prod")}})


@fault("manifest-rejected", "no matches for kind", "correct-it", "correct-it")
def unknown_kind(fleet, name):
    widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: one}\n"
    fleet.add_gitrepo(name, app(name) | {"app/widget.yaml": widget})
    yield
    fleet.git.commit(name, {"app/widget.yaml": None})


@fault("manifest-rejected", "field is immutable", "correct-it", "correct-it")
def immutable_field(fleet, name):
    def frozen(name, value):
        return {"app/main.yaml": config_map(name, a=value) + "immutable: true\n"}

    fleet.add_gitrepo(name, frozen(name, "1"))
    fleet.wait_until_deployed(f"{name}-app")
    fleet.git.commit(name, frozen(name, "2"))
    yield
    fleet.git.commit(name, frozen(f"{name}-2", "2"))


@fault("dependency-blocked", "no bundles matching", "correct-dependency")
def misnamed_dependency(fleet, name):
    fleet.add_gitrepo(name, app(name, dependsOn=[{"name": "shop"}]))
    yield
    fleet.git.commit(name, app(name, dependsOn=[{"name": "shop-app"}]))


@fault("chart-fetch-failed", "error code: 404", "mend-chart")
def absent_chart(fleet, name):
    helm = {"repo": fleet.git.url("charts"), "chart": "web", "version": "1.0.0"}
    fleet.add_gitrepo(name, {"app/fleet.yaml": yaml.safe_dump({"helm": helm})})
    yield
    fleet.git.commit(name, chart(name))


@fault("values-template-error", "map has no entry for key", "add-key")
def absent_label(fleet, name):
    values = {"page": {"colour": "${ .ClusterLabels.colour }"}}
    fleet.add_gitrepo(name, chart(name, helm={"values": values}))
    yield
    fleet.patch("clusters", CLUSTER, {"metadata": {"labels": {"colour": "green"}}})


@fault("rollout-stalled", "OutOfSync", "unpause")
def left_paused(fleet, name):
    fleet.add_gitrepo(name, app(name))
    fleet.wait_until_deployed(f"{name}-app")
    fleet.patch("gitrepos", name, {"spec": {"paused": True}})
    fleet.wait(lambda: field(fleet.get("bundles", f"{name}-app"), "spec.paused"), "the pause")
    fleet.git.commit(name, {"app/main.yaml": config_map(name, a="2")})
    yield
    fleet.patch("gitrepos", name, {"spec": {"paused": False}})


@fault("shard-unserved", "", "", "remove-label")
def unknown_shard(fleet, name):
    fleet.add_gitrepo(name, app(name), labels={"fleet.cattle.io/shard-ref": "blue"})
    yield


def interrupt_install(fleet, name):
    """Kill the agent while Helm waits for a workload that cannot be scheduled yet."""
    labels = {"app": name}
    pod = {"nodeSelector": {name: "yes"}, "containers": [{"name": "web", "image": "web"}]}
    workload = core_object("Deployment", name) | {
        "apiVersion": "apps/v1",
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }
    files = app(name, helm={"timeoutSeconds": 60}) | {"app/web.yaml": yaml.safe_dump(workload)}
    fleet.add_gitrepo(name, files)
    api = fleet.downstream.api
    fleet.wait(lambda: api.list("pods", "default", f"app={name}"), "Helm to wait")
    [agent] = api.list("pods", SYSTEM)
    api.delete("pods", SYSTEM, agent["metadata"]["name"])
    gone = agent["metadata"]["name"]
    fleet.wait(lambda: all(pod.name != gone for pod in fleet.downstream.pods), "the agent to die")
    api.patch("nodes", "", NODE, {"metadata": {"labels": {name: "yes"}}})


@fault("workload-not-ready", "nonReadyStatus", "fix-workload", cause="image-not-found")
def absent_image(fleet, name):
    fleet.add_gitrepo(name, workload(name, ABSENT_IMAGE))
    yield
    fleet.git.commit(name, workload(name))


@fault("workload-not-ready", "nonReadyStatus", "fix-workload", cause="container-exits")
def crash_loop(fleet, name):
    command = ["sh", "-c", "echo DATABASE_URL is not set; exit 3"]
    fleet.add_gitrepo(name, workload(name, SHELL_IMAGE, command=command))
    yield
    fleet.git.commit(name, workload(name))


@fault("workload-not-ready", "exceeded quota", "fix-workload", cause="quota-exceeded")
def full_quota(fleet, name):
    api = fleet.downstream.api
    api.create(core_object("Namespace", name))
    api.create(core_object("ResourceQuota", "team", name, spec={"hard": {"pods": "0"}}))
    fleet.wait(lambda: api.get("resourcequotas", name, "team").get("status"), "the quota")
    fleet.add_gitrepo(name, workload(name))
    yield
    api.delete("resourcequotas", name, "team")
    # A ReplicaSet that was refused waits longer and longer before it tries again.
    fleet.git.commit(name, workload(name, "registry.fleet.test/web:2"))


@fault("workload-not-ready", "nonReadyStatus", "fix-workload", cause="nodes-too-small")
def huge_request(fleet, name):
    fleet.add_gitrepo(name, workload(name, resources={"requests": {"memory": "64Ti"}}))
    yield
    fleet.git.commit(name, workload(name))


@fault(
    "manifest-rejected", "accumulating", "correct-it", "correct-it", cause="kustomize-file-missing"
)
def kustomize_typo(fleet, name):
    listed = "resources: [main.yaml, ingress.yaml]\n"
    fleet.add_gitrepo(name, app(name) | {"app/kustomization.yaml": listed})
    yield
    fleet.git.commit(name, {"app/kustomization.yaml": "resources: [main.yaml]\n"})


@fault(
    "manifest-rejected",
    "service account",
    "correct-it",
    "correct-it",
    cause="deployer-account-missing",
)
def absent_account(fleet, name):
    fleet.add_gitrepo(name, app(name), serviceAccount="team-deployer")
    yield
    fleet.patch("gitrepos", name, {"spec": {"serviceAccount": None}})


@fault(
    "manifest-rejected",
    "being terminated",
    "correct-it",
    "correct-it",
    cause="namespace-terminating",
)
def dying_namespace(fleet, name):
    api, held = fleet.downstream.api, core_object("ConfigMap", "held", name)
    held["metadata"]["finalizers"] = ["example.com/hold"]
    api.create(core_object("Namespace", name))
    api.create(held)
    api.delete("namespaces", "", name)
    fleet.add_gitrepo(name, app(name, defaultNamespace=name))
    yield
    api.patch("configmaps", name, "held", {"metadata": {"finalizers": None}})
    dying = "metadata.deletionTimestamp"
    fleet.wait(lambda: not field(api.get("namespaces", "", name), dying), "the namespace to go")
    fleet.git.commit(name, {"app/main.yaml": config_map(name, a="2")})


@fault("manifest-rejected", "pre-install", "correct-it", "correct-it", cause="hook-fails")
def failing_hook(fleet, name):
    container = {"name": "migrate", "image": SHELL_IMAGE, "command": ["sh", "-c", "exit 1"]}
    template = {"spec": {"restartPolicy": "Never", "containers": [container]}}
    hook = {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": "migrate", "annotations": {"helm.sh/hook": "pre-install,pre-upgrade"}},
        "spec": {"backoffLimit": 0, "template": template},
    }
    files = chart(name, defaultNamespace=name) | {"app/templates/hook.yaml": yaml.safe_dump(hook)}
    fleet.add_gitrepo(name, files)
    yield
    fleet.git.commit(name, {"app/templates/hook.yaml": None})


@fault(
    "manifest-rejected",
    "invalid map key",
    "correct-it",
    "correct-it",
    cause="template-in-plain-yaml",
)
def template_without_chart(fleet, name):
    manifest = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  a: "
    fleet.add_gitrepo(name, {"app/main.yaml": manifest + "{{ .Values.username }}\n"})
    yield
    fleet.git.commit(name, {"app/main.yaml": manifest + "jane\n"})
