"""Mistakes that stop a cluster from being imported, or a Bundle from being targeted or applied."""

import yaml

from tests.fleet.causes import mistake
from tests.fleet.lab.images import ABSENT_IMAGE, SHELL_IMAGE
from tests.fleet.lab.installation import (
    CLUSTER,
    CRDS,
    SYSTEM,
    WORKSPACE,
    config_map,
    core_object,
    field,
    fleet_object,
)

RBAC = "rbac.authorization.k8s.io"
HELM_3 = ("v0.13.0",)
TARGETS = [{"clusterName": CLUSTER}]


def resources(files):
    """A file is text, or an object to write as YAML."""
    return [
        {"name": path, "content": each if isinstance(each, str) else yaml.safe_dump(each)}
        for path, each in files.items()
    ]


def bundle(fleet, name, files=None, **spec):
    """It deploys to a namespace of its own name, by default one ConfigMap."""
    files = files or {"main.yaml": config_map(name, a="1")}
    defaults = {"defaultNamespace": name, "targets": TARGETS, "resources": resources(files)}
    fleet.create(fleet_object("Bundle", name, defaults | spec))


def deploy(fleet, name, obj, **spec):
    bundle(fleet, name, {"main.yaml": obj}, **spec)


def change(fleet, name, before, after, **spec):
    deploy(fleet, name, before, **spec)
    fleet.wait(lambda: field(fleet.deployment(name), "status.release"), "the first release")
    fleet.patch("bundles", name, {"spec": {"resources": resources({"main.yaml": after})}})


def chart(fleet, name, value="red", files=None, about=None, **helm):
    """A chart with one ConfigMap, which holds `value`. `about` goes into Chart.yaml."""
    own = {
        "Chart.yaml": {"apiVersion": "v2", "name": "web", "version": "1.0.0"} | (about or {}),
        "values.yaml": "page: {colour: red}\n",
        "templates/main.yaml": config_map(name).replace("data: {}", f"data:\n  a: {value}"),
    }
    bundle(fleet, name, own | (files or {}), helm=helm)


def kustomize(fleet, name, files=None, **kustomization):
    own = {
        "main.yaml": config_map("web", a="1"),
        "kustomization.yaml": {"resources": ["main.yaml"]} | kustomization,
    }
    bundle(fleet, name, own | (files or {}))


def prepare(fleet, name, *objects):
    """Create the bundle's namespace downstream, and the objects."""
    for obj in (core_object("Namespace", name), *objects):
        fleet.downstream.api.create(obj)


def of_group(version, kind, name, namespace=None, **fields):
    return core_object(kind, name, namespace, **fields) | {"apiVersion": version}


def pod_spec(**container):
    return {"containers": [{"name": "web", "image": "registry.fleet.test/web:1", **container}]}


def workload(kind="Deployment", app="web", container=None, **spec):
    template = {"metadata": {"labels": {"app": app}}, "spec": pod_spec(**container or {})}
    defaults = {"selector": {"matchLabels": {"app": app}}, "template": template}
    return of_group("apps/v1", kind, "web", spec=defaults | spec)


def job(script, annotations=None, image=SHELL_IMAGE):
    pod = pod_spec(image=image, command=["sh", "-c", script]) | {"restartPolicy": "Never"}
    made = of_group("batch/v1", "Job", "migrate", spec={"backoffLimit": 0})
    made["spec"]["template"] = {"spec": pod}
    made["metadata"]["annotations"] = annotations or {}
    return made


def service(name="web", namespace=None, port=None, **spec):
    ports = [{"port": 80, **(port or {})}]
    return core_object("Service", name, namespace, spec={"ports": ports} | spec)


def claim(size, **spec):
    wanted = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    return core_object("PersistentVolumeClaim", "data", spec=wanted | spec)


def binding(role):
    reference = {"apiGroup": RBAC, "kind": "Role", "name": role}
    return of_group(f"{RBAC}/v1", "RoleBinding", "web", roleRef=reference)


def crd(name, *versions):
    schema = {"openAPIV3Schema": {"type": "object"}}
    served = [
        {"name": each, "served": True, "storage": each == versions[0], "schema": schema}
        for each in versions
    ]
    names = {"kind": "Widget", "plural": "widgets"}
    spec = {"group": f"{name}.example.com", "scope": "Namespaced", "names": names}
    return of_group(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        f"widgets.{name}.example.com",
        spec=spec | {"versions": served},
    )


def imported(fleet, name, data, **spec):
    """A Cluster with this data in its kubeconfig Secret."""
    if data:
        fleet.create(core_object("Secret", name, WORKSPACE, stringData=data))
    fleet.create(fleet_object("Cluster", name, {"kubeConfigSecret": name, **spec}))
    yield
    fleet.delete("clusters", name)


def kubeconfig(fleet, user=None, **top):
    cluster = fleet.downstream.context("harness")["cluster"] | {"server": fleet.downstream.url}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "edge",
        "clusters": [{"name": "edge", "cluster": cluster}],
        "users": [{"name": "edge", "user": user or {"token": "revoked"}}],
        "contexts": [{"name": "edge", "context": {"cluster": "edge", "user": "edge"}}],
    }
    return {"value": yaml.safe_dump(config | top)}


# Importing


@mistake("cluster-import-failed/credential-rejected")
def revoked_token(fleet, name):
    yield from imported(fleet, name, kubeconfig(fleet))


@mistake("cluster-import-failed/key-missing")
def kubeconfig_under_other_key(fleet, name):
    yield from imported(fleet, name, {"config": kubeconfig(fleet)["value"]})


@mistake("cluster-import-failed/not-a-kubeconfig")
def kubeconfig_encoded_twice(fleet, name):
    yield from imported(fleet, name, {"value": "YXBpVmVyc2lvbjogdjEK"})


@mistake("cluster-import-failed/context-missing")
def renamed_context(fleet, name):
    yield from imported(fleet, name, kubeconfig(fleet, **{"current-context": "prod"}))


@mistake("cluster-import-failed/login-plugin")
def cloud_login(fleet, name):
    plugin = {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "example-login"}
    yield from imported(fleet, name, kubeconfig(fleet, {"exec": plugin}))


@mistake("cluster-import-failed/refers-to-files")
def certificate_in_file(fleet, name):
    user = {"client-certificate": "/home/jane/client.crt", "client-key": "/home/jane/client.key"}
    yield from imported(fleet, name, kubeconfig(fleet, user))


@mistake("cluster-import-failed/secret-namespace-refused")
def secret_elsewhere(fleet, name):
    yield from imported(fleet, name, None, kubeConfigSecretNamespace="default")


# Targeting


def with_values(fleet, name, value):
    chart(fleet, name, values={"colour": value})


@mistake("values-template-error/shell-variable")
def shell_variable(fleet, name):
    with_values(fleet, name, "${HOME}/bin")


@mistake("values-template-error/key-needs-index")
def label_with_dash(fleet, name):
    with_values(fleet, name, "${ .ClusterLabels.cost-centre }")


@mistake("values-template-error/unknown-name")
def misspelt_template_name(fleet, name):
    with_values(fleet, name, "${ .Values.colour }")


@mistake("values-template-error/result-not-yaml")
def template_breaks_yaml(fleet, name):
    chart(fleet, name, templateValues={"colour": "${ .ClusterName }: a: b"})


@mistake("bundle-options-rejected/selector-operator")
def operator_in_lower_case(fleet, name):
    wrong = {"key": "env", "operator": "in", "values": ["prod"]}
    bundle(fleet, name, targets=[{"clusterSelector": {"matchExpressions": [wrong]}}])


@mistake("bundle-options-rejected/selector-values")
def operator_without_values(fleet, name):
    wrong = {"key": "env", "operator": "In"}
    bundle(fleet, name, targets=[{"clusterSelector": {"matchExpressions": [wrong]}}])


@mistake("bundle-options-rejected/selector-label")
def wildcard_in_selector(fleet, name):
    bundle(fleet, name, targets=[{"clusterSelector": {"matchLabels": {"env": "prod*"}}}])


@mistake("bundle-options-rejected/rollout-number")
def rollout_number_in_words(fleet, name):
    bundle(fleet, name, rolloutStrategy={"maxUnavailable": "half"})


@mistake("bundle-options-rejected/copy-kind")
def copy_of_other_kind(fleet, name):
    bundle(fleet, name, downstreamResources=[{"kind": "Certificate", "name": "web"}])


@mistake("bundle-options-rejected/copy-source-missing")
def copy_of_nothing(fleet, name):
    bundle(fleet, name, downstreamResources=[{"kind": "Secret", "name": "web-login"}])


@mistake("dependency-blocked/no-such-bundle")
def depends_on_nothing(fleet, name):
    bundle(fleet, name, dependsOn=[{"name": "database"}])


# Values and charts


def values_from(fleet, name, **data):
    if data:
        prepare(fleet, name, core_object("ConfigMap", "web-values", name, data=data))
    chart(fleet, name, valuesFrom=[{"configMapKeyRef": {"name": "web-values"}}])


@mistake("manifest-rejected/values-source-missing")
def values_from_nothing(fleet, name):
    values_from(fleet, name)


@mistake("manifest-rejected/values-key-missing")
def values_from_other_key(fleet, name):
    values_from(fleet, name, values="a: 1")


@mistake("manifest-rejected/values-not-a-map")
def values_from_one_word(fleet, name):
    values_from(fleet, name, **{"values.yaml": "blue"})


@mistake("manifest-rejected/schema-violated")
def against_schema(fleet, name):
    schema = '{"properties": {"replicas": {"type": "integer"}}}'
    chart(fleet, name, files={"values.schema.json": schema}, values={"replicas": "two"})


@mistake("manifest-rejected/value-rejected")
def required_value(fleet, name):
    chart(fleet, name, '{{ required "Please set a colour" .Values.colour }}')


@mistake("manifest-rejected/value-parent-missing")
def value_without_parent(fleet, name):
    chart(fleet, name, "{{ .Values.ingress.host }}")


@mistake("manifest-rejected/value-wrong-type")
def value_of_wrong_type(fleet, name):
    chart(fleet, name, "{{ .Values.tag | trunc 63 }}", values={"tag": 1.5})


@mistake("manifest-rejected/value-wrong-shape")
def text_in_place_of_map(fleet, name):
    chart(fleet, name, "{{ .Values.image.tag }}", values={"image": "web:1"})


@mistake("manifest-rejected/helper-missing")
def absent_helper(fleet, name):
    chart(fleet, name, '{{ include "common.names.fullname" . }}')


@mistake("manifest-rejected/function-unknown")
def foreign_template(fleet, name):
    chart(fleet, name, '"{{ $labels.instance }} is down"')


@mistake("manifest-rejected/chart-file-invalid")
def bundle_chart_without_version(fleet, name):
    chart(fleet, name, about={"version": "latest"})


@mistake("manifest-rejected/chart-values-invalid")
def broken_chart_values(fleet, name):
    chart(fleet, name, files={"values.yaml": "a: b: c\n"})


@mistake("manifest-rejected/subchart-broken")
def subchart_without_chart_file(fleet, name):
    chart(fleet, name, files={"charts/cache/values.yaml": "a: 1\n"})


@mistake("manifest-rejected/kube-version")
def chart_for_old_kubernetes(fleet, name):
    chart(fleet, name, about={"kubeVersion": "<1.20.0-0"})


@mistake("manifest-rejected/invalid-yaml")
def rendered_badly(fleet, name):
    chart(fleet, name, "b: c")


# kustomize and overlays


@mistake("manifest-rejected/kustomize-outside-bundle")
def base_in_parent_folder(fleet, name):
    kustomize(fleet, name, resources=["../../base"])


@mistake("manifest-rejected/kustomize-file-above")
def file_above_kustomization(fleet, name):
    files = {"a.yaml": config_map("a"), "prod/kustomization.yaml": {"resources": ["../a.yaml"]}}
    bundle(fleet, name, files, kustomize={"dir": "prod"})


@mistake("manifest-rejected/kustomize-folder-unlisted")
def base_without_kustomization(fleet, name):
    kustomize(fleet, name, {"base/a.yaml": config_map("a")}, resources=["base"])


@mistake("manifest-rejected/kustomize-remote-base")
def remote_base(fleet, name):
    kustomize(fleet, name, resources=[f"{fleet.git.url('bases')}.git//web?ref=main"])


@mistake("manifest-rejected/kustomize-duplicate")
def listed_twice(fleet, name):
    kustomize(fleet, name, {"copy.yaml": config_map("web")}, resources=["main.yaml", "copy.yaml"])


@mistake("manifest-rejected/kustomize-patch-target")
def patch_for_nothing(fleet, name):
    kustomize(fleet, name, patches=[{"patch": config_map("api", a="2")}])


@mistake("manifest-rejected/kustomize-patch-path")
def patch_of_absent_field(fleet, name):
    patch = "- {op: replace, path: /spec/replicas, value: 2}"
    kustomize(fleet, name, patches=[{"patch": patch, "target": {"kind": "ConfigMap"}}])


@mistake("manifest-rejected/kustomize-plugins-off")
def chart_in_kustomization(fleet, name):
    kustomize(fleet, name, helmCharts=[{"name": "web"}])


@mistake("manifest-rejected/kustomization-invalid")
def misspelt_kustomization(fleet, name):
    kustomize(fleet, name, resource=["main.yaml"])


@mistake("manifest-rejected/kustomize-generator-base")
def merge_into_nothing(fleet, name):
    merged = {"name": "settings", "behavior": "merge", "literals": ["a=1"]}
    kustomize(fleet, name, configMapGenerator=[merged])


@mistake("manifest-rejected/kustomize-file-missing")
def absent_patch_file(fleet, name):
    kustomize(fleet, name, patches=[{"path": "replicas.yaml"}])


@mistake("manifest-rejected/overlay-patch-fails")
def broken_overlay(fleet, name):
    patch = "- {op: remove, path: /spec/replicas}"
    files = {"main.yaml": config_map(name), "overlays/prod/main_patch.yaml": patch}
    bundle(fleet, name, files, yaml={"overlays": ["prod"]})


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
