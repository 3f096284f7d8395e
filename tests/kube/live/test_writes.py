"""Writing to a real server over a connection that fails."""

import socket
import threading

import pytest

from kube.errors import Conflict, Forbidden, OutcomeUnknown, Rejected, Unauthorized, Unreachable
from kube.objects import ref_of
from tests.harness import proxy as faults
from tests.harness.processes import wait_for
from tests.kube.live.objects import CANARY, ENCODED_CANARY, deployment, gitrepo, secret, write_to

REPO = ref_of(gitrepo())
CHANGES = {
    "merge": {"spec": {"paused": True}},
    "replace-status": {"status": {"commit": "def"}},
    "delete": {},
}


@pytest.fixture
def connection(proxy, reach):
    return reach(proxy.context())


def planned(plane, method="merge"):
    plane.remove_raw([gitrepo()])
    return write_to(plane.put(gitrepo()), method, CHANGES[method])


def was_stored(plane, write):
    obj = plane.api.get(*REPO)
    return obj is None or obj["metadata"]["resourceVersion"] != write.resource_version


@pytest.mark.parametrize(
    ("fault", "stored"),
    [
        (faults.drop_reply, True),
        (faults.cut_reply, True),
        (faults.applied(faults.status(500)), True),
        (faults.applied(faults.respond(504, "Gateway Timeout")), True),
        (faults.drop_request, False),
        (faults.status(503, retry_after=0), False),
        (faults.login_page, False),
        (faults.respond(200, {}), False),
        (faults.respond(404, "default backend - 404"), False),
        (faults.respond(307, "", {"Location": "/api/v1/namespaces/shop/pods/web"}), False),
    ],
)
def test_without_the_servers_word_the_outcome_is_unknown(
    connection, proxy, management, fault, stored
):
    proxy.on(fault, writes=True)
    for count, method in enumerate(CHANGES, 1):
        write = planned(management, method)
        with pytest.raises(OutcomeUnknown):
            connection.writer().send(write)
        assert len(proxy.writes) == count
        assert was_stored(management, write) == stored


@pytest.mark.parametrize("fault", [faults.hang, faults.trickle("body", 0.2)])
def test_a_slow_answer_leaves_the_outcome_unknown(proxy, reach, management, fault):
    proxy.on(fault, writes=True)
    with pytest.raises(OutcomeUnknown, match="no answer"):
        reach(proxy.context(), timeout=1).writer().send(planned(management))
    assert len(proxy.writes) == 1


def test_a_refusal_is_final(connection, proxy, management):
    write = planned(management)
    refusals = [
        (faults.status(401), Unauthorized),
        (faults.status(403), Forbidden),
        (faults.status(403, 'admission webhook "policy" denied the request: frozen'), Rejected),
        (faults.status(409), Conflict),
        (faults.status(410), Rejected),
        (faults.status(429, retry_after=0), Rejected),
    ]
    for count, (fault, error) in enumerate(refusals, 1):
        proxy.on(fault, writes=True)
        with pytest.raises(error):
            connection.writer().send(write)
        assert len(proxy.writes) == count


def test_a_real_admission_webhook_refuses_the_preview_and_the_write(management, proxy, reach):
    def deny(call):
        response = {"uid": call.json["request"]["uid"], "allowed": False}
        response["status"] = {"code": 403, "message": "frozen until Monday"}
        faults.respond(200, {**call.json, "request": None, "response": response})(call)

    proxy.on(deny, path="/admit")
    write = write_to(management.put(gitrepo(labels={"frozen": "yes"})), "merge", CHANGES["merge"])
    authority = management.context()["cluster"]["certificate-authority-data"]
    everything = {key: ["*"] for key in ("apiGroups", "apiVersions", "resources")}
    webhook = {
        "name": "freeze.example.com",
        "clientConfig": {"url": f"{proxy.server}/admit", "caBundle": authority},
        "rules": [{"operations": ["UPDATE"], **everything}],
        "objectSelector": {"matchLabels": {"frozen": "yes"}},
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    }
    kind = {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingWebhookConfiguration",
    }
    management.api.create({**kind, "metadata": {"name": "freeze"}, "webhooks": [webhook]})
    writer = reach(management.context()).writer()

    def refusal(dry_run=True):
        try:
            writer.send(write, dry_run=dry_run)
        except Rejected as error:
            return str(error)
        return None

    assert "frozen until Monday" in wait_for(refusal, "the webhook to take effect")
    assert "freeze.example.com" in refusal(dry_run=False)
    assert not was_stored(management, write)


def test_an_object_that_outlived_its_namespace_cannot_be_changed(connection, management):
    management.put_raw([gitrepo()])
    write = write_to(connection.reader.get(REPO), "merge", CHANGES["merge"])
    with pytest.raises(Rejected, match=r"the namespace of .* shop/app does not exist"):
        connection.writer().send(write)


def test_a_lost_dry_run_leaves_no_doubt(connection, proxy, management):
    proxy.on(faults.drop_reply, method="PATCH")
    with pytest.raises(Unreachable):
        connection.writer().send(planned(management), dry_run=True)


def test_a_write_never_takes_a_connection_that_is_about_to_close(connection, proxy, management):
    def close_late(call):
        call.send(call.forward())
        proxy.healed.wait(2)

    proxy.on(close_late, method="PATCH", times=1)
    writer, write = connection.writer(), planned(management)
    writer.send(write, dry_run=True)
    assert writer.send(write).result["spec"]["paused"]


def test_a_refused_connection_leaves_no_doubt(connection, proxy, management):
    writer = connection.writer()
    writer.send(planned(management), dry_run=True)
    proxy.stop()
    with pytest.raises(Unreachable, match="connection refused"):
        writer.send(planned(management))
    proxy.start()
    assert writer.send(planned(management)).result["spec"]["paused"]


def test_a_write_that_was_given_up_never_leaves_later(proxy, reach, management, monkeypatch):
    writer, write = reach(proxy.context(), timeout=1).writer(), planned(management)
    writer.send(write, dry_run=True)
    resolve, given_up, lookups = socket.getaddrinfo, threading.Event(), []

    def slow_lookup(*arguments):
        lookups.append(threading.current_thread())
        given_up.wait(30)
        return resolve(*arguments)

    with monkeypatch.context() as patch, pytest.raises(Unreachable):
        patch.setattr(socket, "getaddrinfo", slow_lookup)
        writer.send(write)
    given_up.set()
    lookups[0].join(30)
    assert proxy.writes == []
    assert not was_stored(management, write)


@pytest.mark.parametrize("method", CHANGES)
def test_a_change_at_the_last_moment_is_a_conflict(connection, proxy, management, method):
    def interfere(call):
        management.api.patch(*REPO, {"spec": {"branch": "theirs"}})

    proxy.on(faults.before(interfere), writes=True)
    with pytest.raises(Conflict) as caught:
        connection.writer().send(planned(management, method))
    assert caught.value.audit_id


def test_the_receipt_leads_to_the_servers_audit_record(connection, management):
    receipt = connection.writer().send(planned(management))
    [event] = wait_for(management.audit, "the audit record")
    assert (event["auditID"], event["userAgent"]) == (receipt.audit_id, "fleetmedic")


def test_warnings_are_passed_on(connection, management):
    env = [{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]
    containers = [{"name": "main", "image": "web:1", "env": env}]
    patch = {"spec": {"template": {"spec": {"containers": containers}}}}
    write = write_to(management.put(deployment()), "merge", patch)
    [warning] = connection.writer().send(write, dry_run=True).warnings
    assert 'hides previous definition of "A"' in warning


def test_a_misspelt_field_is_rejected_without_quoting_the_object(connection, management):
    write = write_to(management.put(deployment(CANARY)), "merge", {"spec": {"replicsa": 2}})
    with pytest.raises(Rejected, match=r'unknown field "spec\.replicsa"') as caught:
        connection.writer().send(write)
    assert CANARY not in str(caught.value)


def test_an_error_does_not_quote_a_secret(connection, proxy, management):
    write = write_to(management.put(secret()), "merge", {"metadata": {"labels": {"a": 1}}})
    with pytest.raises(Rejected) as caught:
        connection.writer().send(write)
    assert ENCODED_CANARY.encode() in proxy.writes[0].answer.body
    assert str(caught.value) == "rejected: patch secrets login in shop: HTTP 422"
