"""Mistakes that stop rendered objects from being applied."""

from tests.fleet.causes import mistake
from tests.fleet.causes.bundles import (
    HELM_3,
    binding,
    bundle,
    change,
    chart,
    claim,
    crd,
    deploy,
    job,
    of_group,
    pod_spec,
    prepare,
    resources,
    service,
    workload,
)
from tests.fleet.lab.images import ABSENT_IMAGE
from tests.fleet.lab.installation import (
    CRDS,
    SYSTEM,
    config_map,
    core_object,
    field,
)

# Objects


@mistake("manifest-rejected/not-a-manifest")
def file_with_list(fleet, name):
    deploy(fleet, name, "- hosts: all\n")


@mistake("manifest-rejected/name-missing")
def no_name(fleet, name):
    deploy(fleet, name, core_object("ConfigMap", "") | {"metadata": {"generateName": "web-"}})


@mistake("manifest-rejected/name-invalid")
def name_with_capitals(fleet, name):
    deploy(fleet, name, config_map("Web_Settings"))


@mistake("manifest-rejected/label-invalid")
def label_with_plus(fleet, name):
    labelled = core_object("ConfigMap", "web")
    labelled["metadata"]["labels"] = {"version": "1.0+build"}
    deploy(fleet, name, labelled)


@mistake("manifest-rejected/wrong-api-group")
def deployment_in_core_group(fleet, name):
    deploy(fleet, name, workload() | {"apiVersion": "v1"})


@mistake("manifest-rejected/crd-missing")
def absent_crd(fleet, name):
    deploy(fleet, name, of_group("example.com/v1", "Widget", "one"))


@mistake("manifest-rejected/needs-quotes")
def number_in_env(fleet, name):
    deploy(fleet, name, workload(container={"env": [{"name": "PORT", "value": 8080}]}))


@mistake("manifest-rejected/field-wrong-type")
def quoted_replicas(fleet, name):
    deploy(fleet, name, workload(replicas="2"))


@mistake("manifest-rejected/field-unknown")
def misspelt_field(fleet, name):
    deploy(fleet, name, workload(replica=2))


@mistake("manifest-rejected/entry-twice")
def variable_twice(fleet, name):
    deploy(fleet, name, workload(container={"env": [{"name": "A", "value": x} for x in "12"]}))


@mistake("manifest-rejected/secret-not-base64")
def plain_text_in_data(fleet, name):
    deploy(fleet, name, core_object("Secret", "web", data={"greeting": "good morning"}))


@mistake("manifest-rejected/quantity-invalid")
def memory_in_megabytes(fleet, name):
    deploy(fleet, name, workload(container={"resources": {"limits": {"memory": "512MB"}}}))


@mistake("manifest-rejected/request-above-limit")
def request_above_limit(fleet, name):
    amounts = {"requests": {"memory": "1Gi"}, "limits": {"memory": "128Mi"}}
    deploy(fleet, name, workload(container={"resources": amounts}))


@mistake("manifest-rejected/selector-mismatch")
def selector_misses_pods(fleet, name):
    deploy(fleet, name, workload(selector={"matchLabels": {"app": "api"}}))


@mistake("manifest-rejected/volume-undefined")
def mount_without_volume(fleet, name):
    mounts = [{"name": "config", "mountPath": "/etc/web"}]
    deploy(fleet, name, workload(container={"volumeMounts": mounts}))


@mistake("manifest-rejected/field-required")
def container_without_image(fleet, name):
    deploy(fleet, name, workload(container={"image": ""}))


@mistake("manifest-rejected/node-port-taken")
def node_port_taken(fleet, name):
    exposed = {"port": {"nodePort": 30080}, "type": "NodePort"}
    prepare(fleet, name, service("old", name, **exposed))
    deploy(fleet, name, service(**exposed))


@mistake("manifest-rejected/outside-cluster-range")
def node_port_too_low(fleet, name):
    deploy(fleet, name, service(port={"nodePort": 8080}, type="NodePort"))


@mistake("manifest-rejected/cluster-ip-taken")
def cluster_ip_taken(fleet, name):
    prepare(fleet, name, service("old", name))
    address = fleet.downstream.api.get("services", name, "old")["spec"]["clusterIP"]
    deploy(fleet, name, service(clusterIP=address))


@mistake("manifest-rejected/namespace-missing")
def object_in_absent_namespace(fleet, name):
    deploy(fleet, name, core_object("ConfigMap", "web", "monitoring"))


@mistake("manifest-rejected/namespace-name-invalid")
def namespace_with_dot(fleet, name):
    bundle(fleet, name, defaultNamespace="Shop.Prod")


@mistake("manifest-rejected/namespace-label-invalid")
def namespace_label_with_space(fleet, name):
    bundle(fleet, name, namespaceLabels={"team": "web shop"})


@mistake("manifest-rejected/annotations-too-large")
def huge_annotation(fleet, name):
    large = core_object("ConfigMap", "web")
    large["metadata"]["annotations"] = {"notes": "x" * 270_000}
    deploy(fleet, name, large)


# Changes that Kubernetes refuses


@mistake("manifest-rejected/selector-changed")
def new_selector(fleet, name):
    change(fleet, name, workload(replicas=0), workload(app="shop", replicas=0))


@mistake("manifest-rejected/job-changed")
def new_job_command(fleet, name):
    change(fleet, name, job("true"), job("echo again"))


@mistake("manifest-rejected/statefulset-changed")
def new_service_name(fleet, name):
    before, after = (workload("StatefulSet", replicas=0, serviceName=x) for x in ("a", "b"))
    change(fleet, name, before, after)


@mistake("manifest-rejected/claim-changed")
def new_storage_class(fleet, name):
    change(fleet, name, *(claim("1Gi", storageClassName=x) for x in ("slow", "fast")))


def resize(fleet, name, size):
    """Only a bound claim can be resized, and these clusters have nothing that binds one."""
    deploy(fleet, name, claim("2Gi"))
    fleet.wait(lambda: field(fleet.deployment(name), "status.release"), "the claim")
    bound = '{"status": {"phase": "Bound", "capacity": {"storage": "2Gi"}}}'
    fleet.downstream.kubectl("patch", "pvc/data", "-n", name, "--subresource=status", "-p", bound)
    fleet.patch("bundles", name, {"spec": {"resources": resources({"main.yaml": claim(size)})}})


@mistake("manifest-rejected/storage-cannot-shrink")
def smaller_claim(fleet, name):
    resize(fleet, name, "1Gi")


@mistake("manifest-rejected/storage-cannot-grow")
def larger_claim(fleet, name):
    resize(fleet, name, "3Gi")


@mistake("manifest-rejected/role-ref-changed")
def new_role_ref(fleet, name):
    change(fleet, name, *(binding(each) for each in ("reader", "writer")))


@mistake("manifest-rejected/stored-version-removed")
def crd_drops_version(fleet, name):
    change(fleet, name, crd(name, "v1alpha1"), crd(name, "v1"))
    yield
    fleet.downstream.api.delete(CRDS, "", f"widgets.{name}.example.com")


# Rights, quotas and waiting


@mistake("manifest-rejected/api-name-unreachable")
def account_without_dns(fleet, name):
    """These clusters have no DNS, and the agent needs it to deploy as a ServiceAccount."""
    fleet.downstream.api.create(core_object("ServiceAccount", name, SYSTEM))
    bundle(fleet, name, serviceAccount=name)


def full_quota(fleet, name, kind):
    prepare(fleet, name, core_object("ResourceQuota", "team", name, spec={"hard": {kind: "0"}}))
    api = fleet.downstream.api
    fleet.wait(lambda: api.get("resourcequotas", name, "team").get("status"), "the quota")
    deploy(fleet, name, service())


@mistake("manifest-rejected/quota-exceeded")
def no_room_for_service(fleet, name):
    full_quota(fleet, name, "services")


@mistake("manifest-rejected/quota-blocks-release")
def no_room_for_release(fleet, name):
    full_quota(fleet, name, "secrets")


@mistake("manifest-rejected/limit-range")
def claim_above_limit_range(fleet, name):
    limits = [{"type": "PersistentVolumeClaim", "max": {"storage": "1Gi"}}]
    prepare(fleet, name, core_object("LimitRange", "team", name, spec={"limits": limits}))
    deploy(fleet, name, claim("5Gi"))


@mistake("manifest-rejected/pod-security")
def pod_in_restricted_namespace(fleet, name):
    prepare(fleet, name)
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    api = fleet.downstream.api
    api.patch("namespaces", "", name, {"metadata": {"labels": labels}})
    fleet.wait(lambda: api.get("serviceaccounts", name, "default"), "the default account")
    deploy(fleet, name, core_object("Pod", "web", spec=pod_spec()))


@mistake("manifest-rejected/wait-timed-out")
def never_ready_in_time(fleet, name):
    deploy(fleet, name, workload(container={"image": ABSENT_IMAGE}), helm={"timeoutSeconds": 5})


@mistake("manifest-rejected/wait-ran-out", HELM_3)
def never_ready_for_helm_3(fleet, name):
    deploy(fleet, name, workload(container={"image": ABSENT_IMAGE}), helm={"timeoutSeconds": 5})


@mistake("manifest-rejected/rolled-back")
def atomic_install(fleet, name):
    helm = {"timeoutSeconds": 5, "atomic": True}
    deploy(fleet, name, workload(container={"image": ABSENT_IMAGE}), helm=helm)


HOOK = {"helm.sh/hook": "pre-install,pre-upgrade"}


@mistake("manifest-rejected/hook-fails")
def migration_fails(fleet, name):
    hook = job("echo The table orders is locked; exit 1", HOOK)
    chart(fleet, name, files={"templates/hook.yaml": hook})


@mistake("manifest-rejected/hook-timed-out")
def migration_hangs(fleet, name):
    hook = job("true", HOOK, ABSENT_IMAGE)
    chart(fleet, name, files={"templates/hook.yaml": hook}, timeoutSeconds=5)


@mistake("manifest-rejected/hook-left-behind", HELM_3)
def hook_kept(fleet, name):
    hook = job("exit 1", HOOK | {"helm.sh/hook-delete-policy": "hook-succeeded"})
    chart(fleet, name, files={"templates/hook.yaml": hook})


@mistake("manifest-rejected/namespace-terminating")
def namespace_held(fleet, name):
    held = core_object("ConfigMap", "held", name)
    held["metadata"]["finalizers"] = ["example.com/hold"]
    prepare(fleet, name, held)
    api = fleet.downstream.api
    api.delete("namespaces", "", name)
    bundle(fleet, name)
    yield
    api.patch("configmaps", name, "held", {"metadata": {"finalizers": None}})
