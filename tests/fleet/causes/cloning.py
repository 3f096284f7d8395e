"""Mistakes that stop a Git repository from being fetched."""

from tests.fleet.causes import mistake
from tests.fleet.causes.sources import NO_COMMIT, OLD, SIGN_IN_PAGE, answer, secret
from tests.fleet.contents import app, encoded, login
from tests.fleet.lab.network import GIT, HOSTS, HTTP_PORT, HTTPS_PORT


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
