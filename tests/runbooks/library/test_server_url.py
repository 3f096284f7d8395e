"""The address that the user gives is tried before it is written. Every name leads to loopback."""

import socket

from runbooks.core.clock import RealClock
from runbooks.simulation import load_scenario
from runbooks.triage.snapshot import take_snapshot
from tests.harness import proxy as faults
from tests.harness.cli import fleetmedic
from tests.harness.proxy import Proxy
from tests.runbooks.workshop import Script

HOST = "rancher.example.com"


def test_who_answers_decides_between_a_refusal_a_warning_and_neither(stage, monkeypatch, tmp_path):
    path = tmp_path / "case.yaml"
    path.write_text("format: 1\ntitle: No URL\nbased_on: server-url-missing\ncontexts: []\n")
    played = stage(load_scenario(path), RealClock())
    plane, resolve = played.planes["management"], socket.getaddrinfo
    uid = plane.api.get("settings.management.cattle.io", "", "cacerts")["metadata"]["uid"]
    monkeypatch.setenv("NO_PROXY", HOST)
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest: resolve("127.0.0.1", *rest))

    with Proxy(plane) as there, Proxy(plane) as elsewhere:
        answers = [
            (faults.respond(200, {"name": "cacerts", "uuid": uid}), "stopped", ""),
            (faults.respond(200, {"name": "cacerts", "uuid": "1"}), "refused", "another Rancher"),
            (faults.login_page, "refused", "not Rancher (HTTP 200)"),
            (faults.respond(302, "", {"Location": elsewhere.server}), "refused", "a redirect"),
            (faults.drop_request, "stopped", "Could not reach"),
            (faults.respond(503), "stopped", "Could not reach"),
        ]
        for answer, outcome, words in answers:
            there.on(answer)
            url = f"server_url=https://{HOST}:{there.port}"
            options = ("--headless", "--set", url, "--kubeconfig", played.kubeconfig)
            said = fleetmedic(
                "run", "server-url-missing", *options, "--approve", "set-server-url", "--read-only"
            ).out
            assert words in said and ("Could not reach" in said) == ("Could not reach" in words)
            assert ("leads to" in said) == (outcome == "refused")
        assert {call.path for call in there.calls} == {"/v3/settings/cacerts"}
        assert not any("Authorization" in call.headers for call in there.calls)
        assert elsewhere.calls == []


def test_nothing_is_asked_in_a_simulation_or_from_a_dump(shop, monkeypatch, tmp_path):
    asked, saved = [], tmp_path / "saved.json.gz"
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_: asked.append(host) or [])
    shop.scenario("based_on: server-url-missing")
    take_snapshot(shop.session().clusters, shop.catalog, saved)
    inputs, frontend = {"server_url": f"https://{HOST}"}, Script(approve=["set-server-url"])
    assert shop.run(frontend, "server-url-missing", inputs=inputs).writes
    options = ("--headless", "--set", f"server_url=https://{HOST}", "--from", saved)
    assert f'+ value: "https://{HOST}"' in fleetmedic("run", "server-url-missing", *options).out
    assert asked == []
