"""Mistakes that stop Bundles from being built from a commit."""

from tests.fleet.causes import mistake
from tests.fleet.causes.sources import BOTH, chart_repository, helmop, secret, with_options
from tests.fleet.contents import app, chart
from tests.fleet.lab.network import GIT, HTTP_PORT, HTTPS_PORT


@mistake("git-job-failed/path-pattern-invalid")
def open_bracket(fleet, name):
    fleet.add_gitrepo(name, app(name), paths=["app[0"])


@mistake("git-job-failed/path-is-a-file")
def path_to_file(fleet, name):
    fleet.add_gitrepo(name, app(name), paths=["app/main.yaml"])


@mistake("git-job-failed/options-file-missing")
def absent_options(fleet, name):
    fleet.add_gitrepo(name, app(name), paths=None, bundles=[{"base": "app", "options": "p.yaml"}])


@mistake("git-job-failed/fleet-yaml-syntax")
def tab_in_options(fleet, name):
    with_options(fleet, name, "helm:\n\treleaseName: web\n")


@mistake("git-job-failed/fleet-yaml-template", BOTH)
def template_in_options(fleet, name):
    with_options(fleet, name, "helm:\n  values:\n    site: {{ .ClusterName }}\n")


@mistake("git-job-failed/fleet-yaml-needs-quotes")
def number_as_version(fleet, name):
    with_options(fleet, name, "helm:\n  version: 1.10\nnamespaceLabels: {a: true}\n")


@mistake("git-job-failed/fleet-yaml-needs-list")
def one_values_file(fleet, name):
    with_options(fleet, name, "helm:\n  valuesFiles: values.yaml\n")


@mistake("git-job-failed/fleet-yaml-needs-mapping")
def bare_dependency(fleet, name):
    with_options(fleet, name, "dependsOn: [shop-app]\n")


@mistake("git-job-failed/fleet-yaml-needs-mapping")
def values_as_text(fleet, name):
    with_options(fleet, name, "helm:\n  values: |\n    replicas: 2\n")


@mistake("git-job-failed/fleet-yaml-wrong-value")
def quoted_boolean(fleet, name):
    with_options(fleet, name, 'helm:\n  atomic: "true"\n')


@mistake("git-job-failed/fleet-yaml-invalid")
def days_as_interval(fleet, name):
    with_options(fleet, name, "imageScans: [{interval: 1d}]\n")


@mistake("git-job-failed/dependency-unnamed")
def dependency_key_typo(fleet, name):
    with_options(fleet, name, "dependsOn: [{bundle: shop-app}]\n")


@mistake("git-job-failed/dependency-state-unknown")
def dependency_state_typo(fleet, name):
    with_options(fleet, name, "dependsOn: [{name: shop-app, acceptedStates: [ready]}]\n")


@mistake("git-job-failed/image-scans-disabled")
def image_scan(fleet, name):
    with_options(fleet, name, "imageScans: [{image: registry.fleet.test/web, tagName: web}]\n")


@mistake("git-job-failed/values-file-missing")
def absent_values(fleet, name):
    fleet.add_gitrepo(name, chart(name, helm={"chart": ".", "valuesFiles": ["app/prod.yaml"]}))


@mistake("git-job-failed/values-file-invalid")
def broken_values(fleet, name):
    files = chart(name, helm={"chart": ".", "valuesFiles": ["prod.yaml"]})
    fleet.add_gitrepo(name, files | {"app/prod.yaml": "a: b: c\n"})


@mistake("git-job-failed/chart-yaml-invalid")
def chart_without_version(fleet, name):
    fleet.add_gitrepo(name, chart(name) | {"app/Chart.yaml": "apiVersion: v2\nname: web\n"})


@mistake("git-job-failed/chart-file-invalid")
def broken_defaults(fleet, name):
    fleet.add_gitrepo(name, chart(name) | {"app/values.yaml": "a: b: c\n"})


def with_link(fleet, name, target):
    fleet.git.commit(name, app(name) | {"common/main.yaml": "# Shared.\n"})
    link = fleet.git.directory / name / "app/link.yaml"
    link.unlink(missing_ok=True)
    link.symlink_to(target)
    fleet.add_gitrepo(name, {})


@mistake("git-job-failed/link-leaves-bundle")
def link_to_sibling(fleet, name):
    with_link(fleet, name, "../common/main.yaml")


@mistake("git-job-failed/link-broken", BOTH)
def link_to_nothing(fleet, name):
    with_link(fleet, name, "absent.yaml")


@mistake("git-job-failed/bundle-name-invalid")
def capital_name(fleet, name):
    with_options(fleet, name, "name: Shop_Web\n")


@mistake("git-job-failed/bundle-label-invalid")
def label_with_space(fleet, name):
    with_options(fleet, name, "labels: {team: Shop Team}\n")


@mistake("git-job-failed/release-name-invalid")
def long_release_name(fleet, name):
    with_options(fleet, name, f"helm: {{releaseName: {'a' * 54}}}\n")


@mistake("git-job-failed/name-too-long", BOTH)
def a_gitrepo_whose_name_is_longer_than_the_value_of_any_label_may_be(fleet, name):
    fleet.add_gitrepo(name, app(name))


@mistake("git-job-failed/bundle-owned-by-helmop")
def name_of_a_helmop(fleet, name):
    helm = {"repo": chart_repository(fleet, name), "chart": "web", "version": "1.0.0"}
    helmop(fleet, f"first-{name}", helm, targets=[{"clusterName": "none"}])
    fleet.wait(lambda: fleet.get("bundles", f"first-{name}"), "the HelmOp's Bundle")
    with_options(fleet, name, f"name: first-{name}\n")
    yield
    fleet.delete("helmops", f"first-{name}")


@mistake("git-job-failed/oci-secret-invalid")
def opaque_storage_secret(fleet, name):
    secret(fleet, name, reference=f"{GIT}:{HTTPS_PORT}")
    fleet.add_gitrepo(name, app(name), ociRegistrySecret=name)


@mistake("git-job-failed/oci-push-failed")
def storage_refuses(fleet, name):
    kind = "fleet.cattle.io/bundle-oci-storage/v1alpha1"
    secret(fleet, name, kind, reference=f"{GIT}:{HTTP_PORT}/{name}", basicHTTP="true")
    fleet.add_gitrepo(name, app(name), ociRegistrySecret=name)


@mistake("git-job-failed/paths-secret-invalid")
def paths_secret_is_a_login(fleet, name):
    secret(fleet, name, **{"secrets-path.yaml": "username: deploy\npassword: right\n"})
    fleet.add_gitrepo(name, app(name), helmSecretNameForPaths=name)


@mistake("git-job-failed/paths-secret-invalid")
def paths_secret_key_typo(fleet, name):
    secret(fleet, name, **{"secret-path.yaml": "app: {username: deploy, password: right}\n"})
    fleet.add_gitrepo(name, app(name), helmSecretNameForPaths=name)
