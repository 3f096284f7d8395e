"""Mistakes in a HelmOp."""

from tests.fleet.causes import mistake
from tests.fleet.causes.sources import EVERYWHERE, chart_repository, helmop, registry, secret
from tests.fleet.lab.installation import config_map, core_object, fleet_object
from tests.fleet.lab.network import GIT, HOSTS, HTTPS_PORT


@mistake("helmop-not-accepted/oci-with-chart")
def helmop_oci_and_chart(fleet, name):
    helmop(fleet, name, {"repo": registry(fleet, name), "chart": "web"})


@mistake("helmop-not-accepted/archive-with-extras")
def helmop_archive_and_version(fleet, name):
    helmop(fleet, name, {"chart": fleet.git.url("web-1.0.0.tgz"), "version": "1.0.0"})


@mistake("helmop-not-accepted/oci-under-chart")
def helmop_oci_as_chart(fleet, name):
    helmop(fleet, name, {"chart": registry(fleet, name)})


@mistake("helmop-not-accepted/repo-missing")
def helmop_only_chart(fleet, name):
    helmop(fleet, name, {"chart": "acme/web"})


@mistake("helmop-not-accepted/name-too-long")
def a_helmop_whose_name_is_longer_than_the_value_of_any_label_may_be(fleet, name):
    helmop(fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"})


@mistake("helmop-not-accepted/chart-missing")
def helmop_only_repo(fleet, name):
    helmop(fleet, name, {"repo": chart_repository(fleet, name)})


@mistake("helmop-not-accepted/chart-missing")
def helmop_empty(fleet, name):
    helmop(fleet, name, None)


@mistake("chart-fetch-failed/archive-missing")
def helmop_absent_archive(fleet, name):
    helmop(fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"})


@mistake("chart-fetch-failed/certificate-invalid")
def helmop_by_address(fleet, name):
    helm = {"repo": f"https://{HOSTS[GIT]}:{HTTPS_PORT}", "chart": "web"}
    helmop(fleet, name, helm, insecureSkipTLSVerify=False)


@mistake("chart-fetch-failed/oci-tag-missing")
def helmop_absent_tag(fleet, name):
    helmop(fleet, name, {"repo": registry(fleet, name), "version": "2.x"})


@mistake("chart-fetch-failed/version-invalid")
def helmop_latest_tag(fleet, name):
    helmop(fleet, name, {"repo": registry(fleet, name), "version": "latest"})


@mistake("chart-fetch-failed/oci-version-empty")
def helmop_no_version(fleet, name):
    helmop(fleet, name, {"repo": registry(fleet, name)})


@mistake("chart-fetch-failed/oci-url-invalid")
def helmop_capital_path(fleet, name):
    helmop(fleet, name, {"repo": f"oci://{GIT}:{HTTPS_PORT}/Acme/web", "version": "1.0.0"})


@mistake("chart-fetch-failed/helm-secret-incomplete")
def helmop_token_only(fleet, name):
    secret(fleet, name, password="right")
    helmop(
        fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"}, helmSecretName=name
    )


@mistake("chart-fetch-failed/helm-secret-missing")
def helmop_absent_secret(fleet, name):
    helmop(
        fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"}, helmSecretName=name
    )


@mistake("helmop-not-accepted/name-taken")
def helmop_name_taken(fleet, name):
    files = [{"name": "main.yaml", "content": config_map(name, a="1")}]
    fleet.create(fleet_object("Bundle", name, {"targets": EVERYWHERE, "resources": files}))
    helmop(fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"})


@mistake("helmop-not-accepted/forbidden-by-policy")
def helmop_against_policy(fleet, name):
    policy = fleet_object("Policy", name, None, name) | {"requireServiceAccount": True}
    fleet.create(core_object("Namespace", name), policy)
    helmop(fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"}, name)
    yield
    fleet.delete("helmops", name, name)
    fleet.management.api.delete("namespaces", "", name)
