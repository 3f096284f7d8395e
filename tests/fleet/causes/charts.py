"""Mistakes that stop a GitRepo's chart from being downloaded."""

from tests.fleet.causes import mistake
from tests.fleet.causes.sources import (
    BOTH,
    OLD,
    SIGN_IN_PAGE,
    answer,
    chart_repository,
    registry,
    secret,
    with_chart,
    with_dependency,
)
from tests.fleet.contents import login
from tests.fleet.lab.network import GIT, HTTP_PORT


@mistake("chart-fetch-failed/url-regex-invalid")
def wildcard_as_regex(fleet, name):
    helm = {"repo": chart_repository(fleet, name), "chart": "web"}
    fleet.create(login(name, "right"))
    with_chart(fleet, name, helm, helmSecretName=name, helmRepoURLRegex="*.fleet.test")


@mistake("chart-fetch-failed/chart-name-unknown")
def chart_name_typo(fleet, name):
    with_chart(fleet, name, {"repo": chart_repository(fleet, name), "chart": "wbe"})


@mistake("chart-fetch-failed/chart-name-has-prefix")
def chart_with_alias(fleet, name):
    with_chart(fleet, name, {"repo": chart_repository(fleet, name), "chart": "acme/web"})


@mistake("chart-fetch-failed/version-not-found")
def absent_version(fleet, name):
    helm = {"repo": chart_repository(fleet, name), "chart": "web", "version": "9.9.9"}
    with_chart(fleet, name, helm)


@mistake("chart-fetch-failed/version-invalid")
def latest_version(fleet, name):
    helm = {"repo": chart_repository(fleet, name), "chart": "web", "version": "latest"}
    with_chart(fleet, name, helm)


@mistake("chart-fetch-failed/index-missing")
def no_index(fleet, name):
    with_chart(fleet, name, {"repo": fleet.git.url(name), "chart": "web"})


@mistake("chart-fetch-failed/index-unreadable")
def index_is_a_page(fleet, name):
    answer(fleet, f"{name}-charts", 200, SIGN_IN_PAGE)
    with_chart(fleet, name, {"repo": fleet.git.url(f"{name}-charts"), "chart": "web"})


@mistake("chart-fetch-failed/repo-without-scheme")
def alias_as_repo(fleet, name):
    with_chart(fleet, name, {"repo": "acme", "chart": "web"})


@mistake("chart-fetch-failed/oci-under-repo", OLD)
def registry_as_repo(fleet, name):
    with_chart(fleet, name, {"repo": registry(fleet, name), "chart": "web", "version": "1.0.0"})


@mistake("chart-fetch-failed/scheme-unsupported")
def chart_in_bucket(fleet, name):
    with_chart(fleet, name, {"chart": f"s3://{GIT}/web-1.0.0.tgz"})


@mistake("chart-fetch-failed/archive-missing", BOTH)
def absent_archive(fleet, name):
    with_chart(fleet, name, {"repo": chart_repository(fleet, name), "chart": "web"})


@mistake("chart-fetch-failed/archive-unreadable")
def archive_is_a_page(fleet, name):
    with_chart(fleet, name, {"repo": chart_repository(fleet, name, SIGN_IN_PAGE), "chart": "web"})


@mistake("chart-fetch-failed/local-chart-missing", BOTH)
def chart_without_repo(fleet, name):
    with_chart(fleet, name, {"chart": "charts/web"})


@mistake("chart-fetch-failed/git-ref-missing", BOTH)
def chart_from_absent_branch(fleet, name):
    with_chart(fleet, name, {"chart": f"git::{fleet.git.url(name)}//app?ref=v9"})


@mistake("chart-fetch-failed/git-folder-missing", BOTH)
def chart_from_absent_folder(fleet, name):
    with_chart(fleet, name, {"chart": f"git::{fleet.git.url(name)}//charts/web?ref=main"})


@mistake("chart-fetch-failed/rate-limited")
def chart_rate_limit(fleet, name):
    answer(fleet, f"{name}-charts", 429, "Too many requests")
    with_chart(fleet, name, {"repo": fleet.git.url(f"{name}-charts"), "chart": "web"})


@mistake("chart-fetch-failed/server-answers-an-error")
def archive_answers_400(fleet, name):
    answer(fleet, f"{name}-charts", 400, "Bad request")
    with_chart(fleet, name, {"chart": fleet.git.url(f"{name}-charts") + "/web-1.0.0.tgz"})


@mistake("chart-fetch-failed/login-needed")
def private_archive(fleet, name):
    fleet.git.passwords[f"{name}-charts"] = "deploy:right"
    with_chart(fleet, name, {"chart": fleet.git.url(f"{name}-charts") + "/web-1.0.0.tgz"})


@mistake("chart-fetch-failed/port-without-tls")
def plain_registry(fleet, name):
    with_chart(fleet, name, {"repo": f"oci://{GIT}:{HTTP_PORT}/web", "version": "1.0.0"})


@mistake("chart-fetch-failed/oci-chart-missing")
def oci_repo_and_chart(fleet, name):
    secret(fleet, name, cacerts=fleet.git.ca.cert_pem.bytes().decode())
    helm = {"repo": registry(fleet, name), "chart": "web", "version": "1.0.0"}
    with_chart(fleet, name, helm, helmSecretName=name)


@mistake("chart-fetch-failed/dependency-repo-alias")
def dependency_by_alias(fleet, name):
    with_dependency(fleet, name, version="1.0.0", repository="@acme")


@mistake("chart-fetch-failed/dependency-version-missing")
def dependency_too_new(fleet, name):
    with_dependency(fleet, name, version="9.9.9", repository=chart_repository(fleet, name))


@mistake("chart-fetch-failed/dependency-folder-missing", BOTH)
def dependency_not_committed(fleet, name):
    with_dependency(fleet, name, version="1.0.0", repository="file://../web")


@mistake("chart-fetch-failed/dependency-repo-unreadable")
def private_dependency(fleet, name):
    fleet.git.passwords[f"{name}-charts"] = "deploy:right"
    with_dependency(fleet, name, version="1.0.0", repository=chart_repository(fleet, name))
