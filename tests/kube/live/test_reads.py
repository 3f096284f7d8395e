"""Reading from a real server over a connection that fails."""

import gc
import gzip
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kube.access import LogLine
from kube.errors import (
    Forbidden,
    NoSuchLog,
    NotFound,
    NotInstalled,
    Rejected,
    Unauthorized,
    Unreachable,
)
from kube.live.wire import CONCURRENCY, Request
from kube.objects import Ref, ref_of
from tests.harness import proxy as faults
from tests.harness.controlplane import write_kubeconfig
from tests.harness.crds import definition, fleet_crds, rancher_crds
from tests.harness.processes import wait_for
from tests.kube.live.objects import CANARY, ENCODED_CANARY, gitrepo, make, pod, secret

REPO = ref_of(gitrepo())
SHORT = 1.0


@pytest.fixture
def reader(management, proxy, reach):
    management.put_raw([gitrepo(), pod(), secret()])
    return reach(proxy.context()).reader


def every_read(reader):
    return [
        lambda: reader.get(REPO),
        lambda: reader.find(REPO.resource),
        lambda: reader.find("secrets", "shop"),
        lambda: reader.logs("shop", "web", "main"),
        lambda: reader.can("get", REPO),
        reader.username,
        reader.version,
    ]


def test_connecting_loads_no_client_and_sends_nothing(tmp_path):
    context = {"cluster": {"server": "https://127.0.0.1:1"}, "user": {"token": "t"}}
    file = write_kubeconfig(tmp_path / "config", {"test": context})
    code = f"""
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
from kube.kubeconfig import Kubeconfig
from kube.live import Connection
Connection(Kubeconfig.load({str(file)!r}).select(), timeout=1).writer()
assert not sys.modules.keys() & {{"kubernetes", "urllib3"}}
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_readers_transport_refuses_to_write(reader, proxy, management):
    path = "/apis/fleet.cattle.io/v1alpha1/namespaces/shop/gitrepos"
    for method in ("POST", "PUT", "PATCH", "DELETE"):
        with pytest.raises(PermissionError):
            reader._transport.fetch(Request("write", path, {"dryRun": "All"}, method, {}))
    assert proxy.calls == []
    for read in every_read(reader):
        read()
    assert {event["objectRef"]["resource"] for event in management.audit()} == {
        "selfsubjectaccessreviews",
        "selfsubjectreviews",
    }


@pytest.mark.parametrize(
    ("fault", "error", "words"),
    [
        (faults.login_page, Unreachable, "a web page answered"),
        (faults.respond(200, {}), Unreachable, "in place of the Kubernetes API"),
        (faults.respond(200, [1]), Unreachable, "in place of the Kubernetes API"),
        (faults.respond(404, "default backend - 404"), Unreachable, "HTTP 404"),
        (faults.status(404, details={"name": "c-m-abc"}), Unreachable, "HTTP 404"),
        (faults.respond(302, "", {"Location": "/login"}), Unreachable, "redirects"),
        (faults.status(401), Unauthorized, "Log in again"),
        (faults.respond(403, "<html>Blocked</html>"), Forbidden, "HTTP 403"),
        (faults.status(429, retry_after=3600), Rejected, "throttled"),
        (faults.status(500, "etcd is down", retry_after=0), Unreachable, "etcd is down"),
        (faults.status(503, retry_after=0), Unreachable, "HTTP 503"),
    ],
)
def test_a_fault_is_never_taken_for_an_answer(reader, proxy, reach, fault, error, words):
    for read in every_read(reader):
        read()
    proxy.on(fault)
    # The first reader has already learnt where the resources are.
    for read in every_read(reader) + every_read(reach(proxy.context()).reader):
        with pytest.raises(error, match=words):
            read()
    assert not [call for call in proxy.calls if call.path == "/login"]
    proxy.heal()
    assert reader.get(REPO)["spec"] == gitrepo()["spec"]


@pytest.mark.parametrize(
    "fault",
    [faults.drop_request, faults.cut_reply, faults.status(503), faults.status(429, retry_after=0)],
)
def test_a_passing_fault_is_ridden_out(reader, proxy, fault):
    rule = proxy.on(fault, path="/gitrepos", times=2)
    assert len(reader.find(REPO.resource)) == 1
    assert len(rule.calls) == 2


def test_retry_after_is_obeyed(reader, proxy, monkeypatch):
    pauses = []
    monkeypatch.setattr("kube.live.transport.time.sleep", pauses.append)
    proxy.on(faults.status(429, retry_after=7), path="/version", times=1)
    assert reader.version()
    assert pauses == [7]


@pytest.mark.parametrize(
    "fault", [faults.hang, faults.trickle("head", 0.2), faults.trickle("body", 0.2)]
)
def test_a_silent_server_costs_one_wait_and_may_come_back(proxy, reach, fault):
    reader = reach(proxy.context(), timeout=SHORT).reader
    proxy.on(fault)
    for read in every_read(reader):
        with pytest.raises(Unreachable, match="no answer in 1s"):
            read()
    assert {call.path for call in proxy.calls} == {"/apis", "/api/v1/namespaces/default"}
    proxy.heal()

    def answers():
        try:
            return reader.version()
        except Unreachable:
            return None

    assert wait_for(answers, "the reader to recover").startswith("v1.")


def test_one_silent_resource_does_not_condemn_the_others(reader, proxy, reach):
    reader = reach(proxy.context(), timeout=2 * SHORT).reader
    proxy.on(faults.hang, path="/log$")
    with pytest.raises(Unreachable):
        reader.logs("shop", "web", "main")
    assert reader.get(REPO)


def test_a_restart_is_survived(reader, proxy):
    assert reader.get(REPO)
    proxy.stop()
    with pytest.raises(Unreachable, match=f"{proxy.server}: connection refused"):
        reader.get(REPO)
    proxy.start()
    assert reader.get(REPO)


def test_requests_are_few_at_a_time_and_share_discovery(reader, proxy):
    full, release = threading.Barrier(CONCURRENCY + 1), threading.Event()

    def hold(call):
        full.wait(30)
        release.wait(30)

    proxy.on(faults.before(hold), path="/gitrepos/", times=CONCURRENCY)
    with ThreadPoolExecutor(3 * CONCURRENCY) as pool:
        results = [pool.submit(reader.get, REPO) for _ in range(3 * CONCURRENCY)]
        full.wait(30)
        in_flight = len(proxy.calls)
        release.set()
    assert all(result.result() for result in results)
    assert in_flight == 2 + CONCURRENCY


def test_long_lists_are_paged_or_cached_and_compressed(reader, proxy, management):
    management.put_raw([gitrepo(f"app-{number}") for number in range(1100)])
    paged = reader.find(REPO.resource)
    assert len(paged) == 1101
    assert len([call for call in proxy.calls if "limit" in call.query]) == 3
    assert reader.find(REPO.resource, cached=True) == paged
    assert proxy.calls[-1].query == {"resourceVersion": "0"}
    assert len(json.loads(gzip.decompress(proxy.calls[-1].answer.body))["items"]) == 1101
    assert gc.isenabled()

    proxy.on(faults.status(410), when=lambda call: "continue" in call.query, times=1)
    assert reader.find(REPO.resource) == paged
    proxy.on(faults.status(410), when=lambda call: "continue" in call.query)
    with pytest.raises(Rejected, match="kept expiring"):
        reader.find(REPO.resource)


def test_an_endless_answer_is_cut_off(reader, proxy, monkeypatch):
    monkeypatch.setattr("kube.live.exchange.MAX_ANSWER", 1 << 20)
    proxy.on(faults.respond(200, gzip.compress(bytes(2 << 20)), {"Content-Encoding": "gzip"}))
    with pytest.raises(Unreachable, match="larger than 1 MiB"):
        reader.version()


def test_listing_secrets_moves_no_values(reader, proxy):
    for cached in (False, True):
        assert len(reader.find("secrets", "shop", cached=cached)) == 1
    moved = b"".join(call.answer.body for call in proxy.calls).decode()
    assert CANARY not in moved
    assert ENCODED_CANARY not in moved


def test_a_crd_can_come_and_go(reader, management):
    usual = [*fleet_crds(), *rancher_crds()]
    widget = Ref("widgets.example.com", "shop", "w")
    with pytest.raises(NotInstalled):
        reader.get(widget)
    management.install_crds([definition("example.com/v2beta1", "Widget")])
    with pytest.raises(NotFound):
        reader.get(widget)
    management.install_crds(usual, only=True)
    with pytest.raises(NotInstalled):
        reader.find(widget.resource)
    for resource in ("pods/log", "gadgets.fleet.cattle.io", "../version"):
        with pytest.raises(NotInstalled):
            reader.find(resource)


def test_a_namespace_does_not_hide_cluster_wide_objects(reader):
    assert reader.find("namespaces", "shop") == reader.find("namespaces") != []


def test_server_messages_are_scrubbed_and_capped(reader, proxy, management):
    token = management.tokens["admin"]
    message = f"{token} https://bot:{CANARY}@git.example.com \x1b]52;c;x\x07\nnext " + "long " * 999
    proxy.on(faults.status(400, message))
    with pytest.raises(Rejected, match=r"git\.example\.com") as caught:
        reader.version()
    text = str(caught.value)
    assert text.isprintable()
    assert len(text) <= 500
    assert token not in text
    assert CANARY not in text


def test_odd_logs(reader, proxy, management):
    management.kubelet.set_log("shop", "web", "main", [b"bad \xff byte", "a\rb\u2028c\r"])
    texts = [line.text for line in reader.logs("shop", "web", "main")]
    assert texts == ["bad \ufffd byte", "a\rb\u2028c"]
    proxy.on(faults.respond(200, "no time\n2026-13-45T00:00:00Z x"), path="/log$", times=1)
    assert reader.logs("shop", "web", "main") == [
        LogLine(None, "no time"),
        LogLine(None, "2026-13-45T00:00:00Z x"),
    ]


def test_a_container_that_has_not_run_has_no_log(reader, proxy, management):
    management.kubelet.set_waiting("shop", "web", "main")
    management.put_raw([pod("pending", nodeName="")])
    for name in ("web", "pending"):
        with pytest.raises(NoSuchLog):
            reader.logs("shop", name, "main")
    proxy.on(faults.respond(200, "unable to retrieve container logs for containerd://1"))
    with pytest.raises(NoSuchLog):
        reader.logs("shop", "web", "init", previous=True)


@pytest.mark.parametrize("code", [401, 403, 404, 500])
def test_a_kubelets_refusal_is_not_the_api_servers(reader, management, monkeypatch, code):
    monkeypatch.setattr(management.kubelet, "answer", lambda *arguments: (code, b"no"))
    with pytest.raises(Unreachable, match=f"HTTP {code}"):
        reader.logs("shop", "web", "main")


def test_a_missing_node_is_not_a_missing_pod(reader, management):
    management.put_raw([pod("stranded", nodeName="lost")])
    management.remove_raw([make("v1", "Node", "lost", "")])
    with pytest.raises(Unreachable, match="the node of pod shop/stranded"):
        reader.logs("shop", "stranded", "main")


def test_an_old_server_cannot_name_the_user(reader, proxy):
    proxy.on(faults.status(404), path="selfsubjectreviews")
    assert reader.username() == "unknown (kubeconfig user test)"
