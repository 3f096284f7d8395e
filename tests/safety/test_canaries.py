"""No planted secret gets out, and nothing else is taken for one."""

import re
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import pytest
from click.testing import CliRunner

from runbooks.authoring.testing import START
from runbooks.core.clock import SimulatedClock
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness import proxy
from tests.harness.cli import fleetmedic
from tests.harness.sampling import scenario_names
from tests.safety.canaries import canary, echoes, extend_messages, leaks, log_lines, plant
from tests.safety.outputs import outputs, run_words
from tui import locations
from tui.cli.root import fleetmedic as root

LIBRARY = Path(__file__).parent / "library"
RIGHTLY_HIDDEN = re.compile(r"(?:cluster id '|Spec\{|a secret reads `)\[redacted")


def leaking(printed):
    return {name: found for name, text in printed.items() if (found := leaks(text))}


@pytest.mark.sampled(one_in=2)
@pytest.mark.parametrize("incident", scenario_names())
def test_no_output_or_file_holds_a_canary(simulate, incident, tmp_path):
    simulation = plant(simulate(incident))
    printed = outputs(simulation.scenario, tmp_path)
    assert leaking(printed) == {}
    # The canaries must not hide the incident, or its runbook would never meet them.
    for finding in simulation.scenario.expect.findings[:1]:
        assert finding.runbook in printed["0: triage"]


def test_the_search_for_canaries_finds_them_unredacted(simulate):
    simulation = plant(simulate("bundle-modified-drift"))
    found = leaks(repr([box.objects() for box in simulation.sandboxes.values()] + log_lines()))
    assert len(found) > 60


def test_a_careless_runbook_cannot_print_a_secret(simulate):
    plant(simulate("bundle-modified-drift"))
    flags = ("--runbooks", LIBRARY)
    run = fleetmedic("run", "careless", "--headless", "--read-only", *flags)
    assert "Licence: 2 variables, LICENCE is [redacted]" in run.out
    assert "on git.example.com" in run.out
    assert "psql '[redacted]'" in run.out
    printed = {
        "run": run,
        "triage": fleetmedic("triage", "-o", "json", *flags),
        "input": fleetmedic(
            "run", "careless", "--headless", "--read-only", "--set=which=x", *flags
        ),
        "live": fleetmedic("run", "careless", "--headless", *flags),
    }
    # A line that could not be worked out would be left out.
    finding = next(x for x in printed["triage"].json["findings"] if x["runbook"] == "careless")
    assert len(finding["evidence"]) == 14, finding["evidence"]
    assert "GIT_PASSWORD" in finding["evidence"][12]
    texts = {name: done.out + done.err for name, done in printed.items()}
    assert leaking(texts | {"audit": locations.audit_file().read_text()}) == {}


@pytest.mark.sampled(one_in=6)
@pytest.mark.parametrize("sample", scenario_names())
def test_what_a_runbook_says_is_not_taken_for_a_secret(simulate, sample):
    scenario = simulate(sample).scenario
    text = fleetmedic("triage").out
    for expected in scenario.expect.runs[:1]:
        text += fleetmedic(*run_words(expected), "--read-only").out
        text += fleetmedic("export", "last").out
    assert re.findall(r".{0,80}\[redacted.*", RIGHTLY_HIDDEN.sub("", text.replace("\\", ""))) == []


def test_commits_hashes_and_digests_stay(simulate):
    digest = sha256(b"image").hexdigest()
    kept = f" commit {digest[:40]} s-{digest[:61]} example.com/fleet@sha256:{digest} uid {uuid4()}"
    management = simulate("git-auth-failed").management
    for obj in management.objects():
        extend_messages(obj, kept)
        management.put(obj)
    assert kept in fleetmedic("run", "git-auth-failed", "--headless").out
    assert kept in fleetmedic("export", "last").out


@pytest.mark.parametrize("form", [(), ("-o", "json")])
def test_search_does_not_repeat_a_pasted_secret(form):
    log = "\n".join([*log_lines(), "authentication required" + echoes("pasted")])
    done = fleetmedic("search", "-", *form, stdin=log)
    assert "authentication required" in done.out
    assert not leaks(done.out + done.err)


@pytest.mark.parametrize(
    "words",
    [
        ("--context", "{}"),
        ("--request-timeout", "{}"),
        ("--from", "{}"),
        ("-o", "{}"),
        ("{}",),
        ("--{}",),
    ],
)
def test_a_usage_error_does_not_repeat_a_secret(words):
    typed = f"https://bot:{canary('typed')}@example.com\x1b]0;x\a"
    done = fleetmedic("triage", *(word.format(typed) for word in words))
    assert done.code == 2
    assert not leaks(done.err)
    assert done.err.replace("\n", "").isprintable()


def test_a_server_s_errors_lose_what_they_quote(stage):
    scenario = load_scenario(find_scenarios()["cluster-namespace-missing"])
    played = stage(replace(scenario, given_contexts=()), SimulatedClock(START))
    server, message = played.proxies["management"], "denied" + echoes("server")
    flags = ("--kubeconfig", played.kubeconfig, "--request-timeout", "2s")
    run = ("run", "cluster-namespace-missing", "--headless", "--approve", "nudge-cluster")
    printed = {}
    for code, fails, words in [
        (400, lambda call: "gitrepos" in call.path, ("triage",)),
        (403, lambda call: True, ("triage", "-o", "json")),
        (400, lambda call: call.method == "PATCH", run),
        (422, lambda call: call.is_write, run),
    ]:
        rule = server.on(proxy.respond(code, proxy.failure(code, message)), when=fails)
        done = fleetmedic(*words, *flags)
        assert rule.calls
        printed[code, words] = done.out + done.err
        server.heal()
    printed |= {
        "note": fleetmedic("export", "last").out,
        "audit": locations.audit_file().read_text(),
    }
    assert "denied" in printed["note"]
    assert leaking(printed) == {}


def test_a_crash_report_holds_no_value(simulate, monkeypatch):
    def fail(*_, **__):
        raise KeyError(canary("crash")) from ValueError(canary("cause of a crash"))

    simulate("cluster-offline")
    monkeypatch.setattr("runbooks.triage.report.Row.confidence", property(fail))
    result = CliRunner().invoke(root, ["triage"])
    assert "KeyError" in locations.crash_report().read_text()
    assert not leaks(result.output + locations.crash_report().read_text())
