"""Mistakes that stop a chart, a kustomization or an overlay from being rendered."""

from tests.fleet.causes import mistake
from tests.fleet.causes.bundles import bundle, chart, kustomize, prepare
from tests.fleet.lab.installation import (
    config_map,
    core_object,
)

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
