"""A real API server behind Rancher's proxy, and who it says that we are."""

import json

import pytest

from kube.errors import Forbidden, Unauthorized, Unreachable
from kube.objects import ref_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from tests.harness import proxy as faults
from tests.harness import rancher
from tests.harness.cli import fleetmedic
from tests.harness.controlplane import write_kubeconfig
from tests.harness.proxy import Proxy
from tests.kube.live.objects import gitrepo, secret, write_to
from tests.kube.live.plugins import credential, plugin, runs

REPO = ref_of(gitrepo())
PAUSE = {"spec": {"paused": True}}
EXPIRED = {
    "downstream": rancher.router_denial("system:unauthenticated"),
    "local-unknown": rancher.impersonated_as("system:unauthenticated"),
    "local-error": rancher.impersonated_as("system:cattle:error"),
    "401": rancher.must_authenticate,
}


@pytest.fixture
def proxy(management):
    with Proxy(management, rancher.LOCAL) as running:
        yield running


def test_the_redirect_of_discovery_is_no_obstacle(proxy, management, reach):
    write = write_to(management.put(gitrepo()), "merge", PAUSE)
    rancher.redirect_discovery(proxy)
    connection = reach(proxy.context())
    connection.writer().send(write)
    assert connection.reader.get(REPO)["spec"]["paused"]
    assert all(call.target.startswith(rancher.LOCAL) for call in proxy.calls)


def test_the_address_of_a_redirect_is_never_asked(proxy, management, reach):
    with Proxy(management) as elsewhere:
        proxy.on(faults.respond(307, "", {"Location": f"{elsewhere.server}/apis/"}))
        with pytest.raises(Unreachable, match="redirects"):
            reach(proxy.context()).reader.find(REPO.resource)
        assert elsewhere.calls == []


@pytest.mark.parametrize("answer", EXPIRED.values(), ids=EXPIRED)
def test_an_expired_token_reads_as_log_in_again_once(proxy, tmp_path, answer):
    proxy.on(answer)
    kubeconfig = write_kubeconfig(tmp_path / "config", {"rancher": proxy.context()})
    done = fleetmedic("triage", "--kubeconfig", kubeconfig)
    assert (done.code, done.err.count("Log in again")) == (2, 1)


@pytest.mark.parametrize("answer", EXPIRED.values(), ids=EXPIRED)
def test_a_plugin_is_asked_for_a_new_token(proxy, management, reach, tmp_path, answer):
    management.put(gitrepo())
    old, new = credential(token="expired"), credential(token=management.tokens["admin"])
    script = f'if [ $(wc -l < "{tmp_path}/runs") -eq 1 ]; then {old}; else {new}; fi'
    proxy.on(answer, when=lambda call: call.headers["Authorization"] == "Bearer expired")
    reader = reach(proxy.context() | {"user": {"exec": plugin(tmp_path, script)}}).reader
    assert (len(reader.find(REPO.resource)), runs(tmp_path)) == (1, 2)


def test_a_write_with_an_expired_token_is_not_sent_again(proxy, management, reach):
    proxy.on(EXPIRED["downstream"], writes=True)
    with pytest.raises(Unauthorized, match="Log in again"):
        reach(proxy.context()).writer().send(write_to(management.put(gitrepo()), "merge", PAUSE))
    assert len(proxy.writes) == 1


@pytest.mark.parametrize("answer", [faults.forward, rancher.router_denial("u-b4qkh")])
def test_missing_rights_stay_forbidden(proxy, management, reach, tmp_path, answer):
    proxy.on(answer)
    entry = plugin(tmp_path, credential(token=management.tokens["bob"]))
    with pytest.raises(Forbidden):
        reach(proxy.context() | {"user": {"exec": entry}}).reader.find(REPO.resource)
    assert runs(tmp_path) == 1


def test_the_login_name_is_recorded_beside_ranchers_id(proxy, tmp_path):
    context = proxy.context()
    context["user"] |= {"as": "user-d7x4m", "as-user-extra": {"username": ["admin"]}}
    kubeconfig, audit = write_kubeconfig(tmp_path / "config", {"rancher": context}), tmp_path / "a"
    fleetmedic(
        "run", "cluster-offline", "--headless", "--kubeconfig", kubeconfig, "--audit-file", audit
    )
    here = json.loads(audit.read_text().splitlines()[0])["event"]["cluster"]
    assert (here["user"], here["login"]) == ("user-d7x4m", "admin")


def test_names_are_recorded_whole(proxy, tmp_path):
    context = proxy.context()
    context["user"]["as"] = "token:jane@prod"
    kubeconfig = write_kubeconfig(tmp_path / "config", {"oidc:jane@prod": context})
    here = fleetmedic("triage", "--kubeconfig", kubeconfig, "-o", "json").json["cluster"]
    assert (here["context"], here["user"]) == ("oidc:jane@prod", "token:jane@prod")


def test_a_server_that_forbids_the_question_still_names_the_user(proxy, reach):
    message = (
        'selfsubjectreviews.authentication.k8s.io is forbidden: User "bob" cannot create resource'
        ' "selfsubjectreviews" in API group "authentication.k8s.io" at the cluster scope'
    )
    proxy.on(faults.status(403, message), path="selfsubjectreviews")
    assert reach(proxy.context("bob")).reader.username() == "bob"


def test_a_secret_is_only_fetched_for_a_user_who_may_not_list(proxy, management, reach):
    _, namespace, name = ref_of(management.put(secret()))
    management.grant("bob", ["get"], ["secrets"], namespace)
    assert CachedReader(reach(proxy.context("bob")).reader).secret(namespace, name)

    proxy.calls.clear()
    proxy.on(faults.status(500), path="/secrets$")
    with pytest.raises(Unknown):
        CachedReader(reach(proxy.context()).reader).secret(namespace, name)
    assert not [call for call in proxy.calls if call.path.endswith(f"/secrets/{name}")]
