"""Admission webhooks, which the real server calls on loopback."""

import base64
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

from tests.faults.night import FIX_ALL, FIX_ONE, GITREPOS, UNDO, resolved
from tests.harness import proxy as p
from tests.harness.api import MERGE
from tests.harness.controlplane import encoded
from tests.harness.processes import wait_for


class Admission(BaseHTTPRequestHandler):
    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        self.server.asked = True
        ours = request["userInfo"]["username"] != "harness"
        verdict = self.server.decide(request) if ours else {}
        review["response"] = {"uid": request["uid"], "allowed": True, **verdict}
        body = json.dumps(review).encode()
        self.wfile.write(p.answer_with(200, body).head() + body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def webhook(paused):
    """Set its `decide` to a function from a request to a verdict."""
    plane = paused[0].planes["management"]
    server, tls = (
        ThreadingHTTPServer(("127.0.0.1", 0), Admission),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    plane.ca.issue_cert("127.0.0.1").configure_cert(tls)
    server.socket, server.asked = tls.wrap_socket(server.socket, server_side=True), False
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    rule = {"apiGroups": ["fleet.cattle.io"], "apiVersions": ["*"], "resources": ["gitrepos"]}
    hook = {
        "name": "policy.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "failurePolicy": "Ignore",
        "rules": [{**rule, "operations": ["UPDATE"]}],
        "clientConfig": {
            "url": f"https://127.0.0.1:{server.server_port}",
            "caBundle": encoded(plane.ca.cert_pem),
        },
    }
    configuration = plane.api.create(
        {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "MutatingWebhookConfiguration",
            "metadata": {"name": "policy"},
            "webhooks": [hook],
        }
    )
    url = plane.api.resource(GITREPOS).url("fleet-default", "a")
    wait_for(
        lambda: plane.api.request("PATCH", url, {}, MERGE, dryRun="All") and server.asked,
        "the webhook to be called",
    )
    yield server
    plane.remove_raw([configuration])
    server.shutdown()
    server.server_close()


def refusal(message):
    return {"allowed": False, "status": {"code": 403, "message": message}}


def setting(path, value):
    patch = json.dumps([{"op": "add", "path": path, "value": value}]).encode()
    return {"patchType": "JSONPatch", "patch": base64.b64encode(patch).decode()}


@pytest.mark.parametrize("in_dry_run", [True, False])
def test_a_refusal_is_quoted_and_holds_up_no_other_target(night, webhook, in_dry_run):
    def decide(request):
        refuses = request["name"] == "b" and (in_dry_run or not request["dryRun"])
        return refusal("a change freeze is on") if refuses else {}

    webhook.decide = decide
    result = night.run(*FIX_ALL)
    assert (result.code, night.counters()) == (1, [2, 1, 2])
    assert "a change freeze is on" in result.out.partition("Outcome:")[2]
    night.check_books()


def test_a_fix_that_a_webhook_would_cancel_is_not_sent(night, webhook):
    stamps = count()
    webhook.decide = lambda _: setting("/spec/forceSyncGeneration", 1)
    assert "change nothing" in night.run(*FIX_ONE).out

    def cancel_and_stamp(request):
        spec = request["oldObject"]["spec"] | {"branch": f"stamp-{next(stamps)}"}
        return setting("/spec", spec)

    webhook.decide = cancel_and_stamp
    assert "change nothing" in night.run(*FIX_ONE).out
    assert night.proxy.writes == []


def test_the_preview_and_the_undo_use_the_value_that_a_webhook_sets(night, webhook):
    webhook.decide = lambda _: setting("/spec/forceSyncGeneration", 50)
    assert "+ spec.forceSyncGeneration: 50" in night.run(*FIX_ONE).out
    webhook.decide = lambda _: {}
    assert night.run(*UNDO).code == 0
    assert night.counters() == [1, 1, 1]


def test_a_stamp_that_differs_each_time_hinders_neither_lookup_nor_undo(night, webhook):
    webhook.decide = lambda request: setting("/metadata/labels", {"edited": request["uid"]})
    night.at("write", p.drop_reply, times=1)
    result = night.run(*FIX_ONE)
    assert resolved(result)
    assert "The server also changes metadata.labels.edited" in result.out
    assert night.run(*UNDO).code == 0
    assert night.counters() == [1, 1, 1]
    night.check_books()
