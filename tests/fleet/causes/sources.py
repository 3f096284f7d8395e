"""Mistakes that stop a source from being fetched or built."""

import json

import yaml

from tests.fleet.causes import mistake
from tests.fleet.faults import app, chart, encoded, login
from tests.fleet.lab.installation import WORKSPACE, config_map, core_object, fleet_object
from tests.fleet.lab.network import GIT, HOSTS, HTTP_PORT, HTTPS_PORT

# These say some things in different words.
OLD, BOTH = ("v0.13.0",), ("v0.13.0", "v0.16.1")
EVERYWHERE = [{"clusterSelector": {}}]
NO_COMMIT = "9c8d7e6f" * 5
SIGN_IN_PAGE = "<!DOCTYPE html>\n<html>\n<style>a { color: red }</style>\n<p>Sign in: now</p>\n"


def answer(fleet, name, status, body):
    """The server gives this answer to every request below /name."""
    for server in fleet.git._servers:

        class Canned(server.RequestHandlerClass):
            def do_GET(self):
                if self.path.startswith(f"/{name}/"):
                    self._answer(status, body.encode())
                else:
                    super().do_GET()

        server.RequestHandlerClass = Canned


def secret(fleet, name, kind="Opaque", **data):
    fleet.create(core_object("Secret", name, WORKSPACE, type=kind, stringData=data))


def with_options(fleet, name, text):
    fleet.add_gitrepo(name, app(name) | {"app/fleet.yaml": text})


def with_chart(fleet, name, helm, **spec):
    fleet.add_gitrepo(name, app(name, helm=helm), **spec)


def with_dependency(fleet, name, **dependency):
    files = chart(name)
    files["app/Chart.yaml"] += yaml.safe_dump({"dependencies": [{"name": "web"} | dependency]})
    fleet.add_gitrepo(name, files)


def chart_repository(fleet, name, archive=None):
    """Its index lists web 1.0.0. Returns its URL."""
    entry = {"apiVersion": "v2", "name": "web", "version": "1.0.0", "urls": ["web-1.0.0.tgz"]}
    files = {"index.yaml": yaml.safe_dump({"apiVersion": "v1", "entries": {"web": [entry]}})}
    fleet.git.commit(f"{name}-charts", files | ({"web-1.0.0.tgz": archive} if archive else {}))
    return fleet.git.url(f"{name}-charts")


def registry(fleet, name):
    """It lists the tag 1.0.0, and holds nothing. Returns the chart's URL."""
    fleet.git.commit("v2", {f"{name}/tags/list": json.dumps({"name": name, "tags": ["1.0.0"]})})
    return f"oci://{GIT}:{HTTPS_PORT}/{name}"


def helmop(fleet, name, helm, namespace=WORKSPACE, **spec):
    spec = {"helm": helm, "targets": EVERYWHERE, "insecureSkipTLSVerify": True} | spec
    fleet.create(fleet_object("HelmOp", name, spec, namespace))


@mistake("git-job-failed/url-malformed")
def url_without_scheme(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=f"{GIT}/{name}")


@mistake("git-job-failed/url-malformed")
def url_with_colon(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=f"ssh://git@{GIT}:acme/{name}")


@mistake("git-job-failed/url-malformed")
def url_scheme_typo(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=fleet.git.url(name).replace("http", "htps"))


@mistake("git-job-failed/url-malformed")
def url_with_space(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=" " + fleet.git.url(name))


@mistake("git-job-failed/url-is-web-page")
def url_from_browser(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=fleet.git.url("acme") + f"/{name}/tree/main/app")


@mistake("git-job-failed/not-a-git-server")
def sign_in_page(fleet, name):
    answer(fleet, name, 200, SIGN_IN_PAGE)
    fleet.add_gitrepo(name, app(name))


@mistake("git-job-failed/repository-not-found")
def absent_repository(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=fleet.git.url("absent"))


@mistake("git-job-failed/repository-empty")
def nothing_pushed(fleet, name):
    (fleet.git.directory / f"{name}-empty").mkdir(parents=True, exist_ok=True)
    fleet.git.run(f"{name}-empty", "init")
    fleet.add_gitrepo(name, app(name), repo=fleet.git.url(f"{name}-empty"))


@mistake("git-job-failed/default-branch-missing")
def no_branch(fleet, name):
    fleet.add_gitrepo(name, app(name), branch=None)


@mistake("git-job-failed/ref-not-found")
def deleted_branch(fleet, name):
    fleet.add_gitrepo(name, app(name), branch="staging")


@mistake("git-job-failed/branch-has-prefix")
def branch_with_prefix(fleet, name):
    fleet.add_gitrepo(name, app(name), branch="refs/heads/main")


@mistake("git-job-failed/tag-as-branch")
def tag_as_branch(fleet, name):
    fleet.add_gitrepo(name, app(name), branch="v1.2.0")


@mistake("git-job-failed/branch-name-invalid")
def branch_pattern(fleet, name):
    fleet.add_gitrepo(name, app(name), branch="release/*")


@mistake("git-job-failed/revision-is-a-branch")
def branch_as_revision(fleet, name):
    fleet.add_gitrepo(name, app(name), branch=None, revision="main")


@mistake("git-job-failed/commit-id-shortened")
def short_commit(fleet, name):
    commit = fleet.git.commit(name, app(name))
    fleet.add_gitrepo(name, {}, branch=None, revision=commit[:8])


@mistake("git-job-failed/revision-not-fetched")
def absent_commit(fleet, name):
    fleet.add_gitrepo(name, app(name), branch=None, revision=NO_COMMIT)


@mistake("git-job-failed/commit-gone", OLD)
def rebased_commit(fleet, name):
    fleet.add_gitrepo(name, app(name), branch=None, revision=NO_COMMIT)


@mistake("git-job-failed/rate-limited")
def git_rate_limit(fleet, name):
    answer(fleet, name, 429, "Too many requests")
    fleet.add_gitrepo(name, app(name))


@mistake("git-job-failed/server-error")
def git_maintenance(fleet, name):
    answer(fleet, name, 503, "Down for maintenance")
    fleet.add_gitrepo(name, app(name))


@mistake("git-job-failed/port-without-tls")
def https_to_plain_port(fleet, name):
    fleet.add_gitrepo(name, app(name), repo=f"https://{GIT}:{HTTP_PORT}/{name}")


@mistake("git-job-failed/certificate-for-other-name")
def server_by_address(fleet, name):
    url = f"https://{HOSTS[GIT]}:{HTTPS_PORT}/{name}"
    fleet.add_gitrepo(name, app(name), repo=url, caBundle=encoded(fleet.git.ca.cert_pem.bytes()))


@mistake("repo-ca-untrusted/ca-encoded-twice")
def ca_encoded_twice(fleet, name):
    twice = encoded(encoded(fleet.git.ca.cert_pem.bytes()).encode())
    fleet.add_gitrepo(name, app(name), repo=fleet.git.url(name, secure=True), caBundle=twice)


@mistake("git-auth-failed/secret-of-wrong-type")
def opaque_login(fleet, name):
    fleet.git.passwords[name] = "deploy:right"
    secret(fleet, name, username="deploy", password="right")
    fleet.add_gitrepo(name, app(name), clientSecretName=name)


@mistake("git-auth-failed/no-login-set")
def private_repository(fleet, name):
    fleet.git.passwords[name] = "deploy:right"
    fleet.add_gitrepo(name, app(name))


@mistake("git-auth-failed/access-denied")
def token_without_scope(fleet, name):
    answer(fleet, name, 403, "Write access to repository not granted.")
    fleet.create(login(name, "right"))
    fleet.add_gitrepo(name, app(name), clientSecretName=name)


@mistake("git-auth-failed/key-unusable")
def public_key(fleet, name):
    secret(fleet, name, "kubernetes.io/ssh-auth", **{"ssh-privatekey": "ssh-ed25519 AAAA"})
    url = f"ssh://git@{GIT}:{HTTP_PORT}/{name}"
    fleet.add_gitrepo(name, app(name), repo=url, clientSecretName=name)


def github_app(fleet, name, app_id):
    keys = {"github_app_installation_id": "41", "github_app_private_key": "secret"}
    secret(fleet, name, github_app_id=app_id, **keys)
    fleet.add_gitrepo(name, app(name), clientSecretName=name)


@mistake("git-auth-failed/app-id-not-a-number")
def app_client_id(fleet, name):
    github_app(fleet, name, "Iv1.8a61")


@mistake("git-auth-failed/app-key-unusable")
def app_client_secret(fleet, name):
    github_app(fleet, name, "7")


@mistake("git-host-key-rejected/list-malformed")
def fingerprint_as_host_key(fleet, name):
    data = {"ssh-privatekey": fleet.git.ca.private_key_pem.bytes().decode()}
    secret(fleet, name, "kubernetes.io/ssh-auth", known_hosts=f"{GIT} ssh-rsa SHA256:a", **data)
    url = f"ssh://git@{GIT}:{HTTP_PORT}/{name}"
    fleet.add_gitrepo(name, app(name), repo=url, clientSecretName=name)


def with_absent_submodule(fleet, name):
    modules = f'[submodule "lib"]\npath = lib\nurl = {fleet.git.url("absent")}\n'
    commit = fleet.git.commit(name, app(name) | {".gitmodules": modules})
    (fleet.git.directory / name / "lib").mkdir(exist_ok=True)
    fleet.git.run(name, "update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    fleet.add_gitrepo(name, {})


@mistake("git-job-failed/submodule-failed")
def absent_submodule(fleet, name):
    with_absent_submodule(fleet, name)


@mistake("git-job-failed/submodule-not-found", OLD)
def moved_submodule(fleet, name):
    with_absent_submodule(fleet, name)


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
