"""Mistakes that stop a Bundle from being targeted."""

from tests.fleet.causes import mistake
from tests.fleet.causes.bundles import bundle, chart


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
