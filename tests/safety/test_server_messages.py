"""A real API server quotes the values that it refuses, and Fleet copies that into a status."""

import json

import pytest

from kube.text.redaction import redact_text
from tests.safety.canaries import leaks
from tests.safety.outputs import outputs
from tests.safety.refusals import REFUSALS, message_of


@pytest.fixture(scope="module")
def messages(downstream_plane):
    found = {}
    for name in REFUSALS:
        downstream_plane.reset()
        found[name] = message_of(downstream_plane.api, name)
    return found


@pytest.mark.parametrize("name", REFUSALS)
def test_the_values_go_and_the_field_and_the_reason_stay(messages, name):
    message = messages[name]
    cleaned = redact_text(message)
    assert [words for words in REFUSALS[name][2] if words not in cleaned] == []
    logged = json.dumps({"level": "error", "error": message})
    forms = [message, " ".join(message.split()), logged, json.dumps(logged)]
    forms += [message[:end] for end in range(0, len(message), 23)]
    for form in forms:
        once = redact_text(form)
        assert not leaks(once), once
        assert redact_text(once) == once


def test_the_server_does_quote_values(messages):
    quoting = {name for name, message in messages.items() if leaks(message)}
    assert quoting >= {"Job", "Pod", "PersistentVolumeClaim", "Secret, not base64", "apply, number"}


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Job", "field is immutable"),
        ("Pod", "spec: Forbidden: pod updates may not"),
    ],
)
def test_no_output_or_file_holds_them(messages, simulate, tmp_path, name, reason):
    simulation = simulate("manifest-rejected")
    for obj in simulation.management.objects():
        for condition in obj.get("status", {}).get("conditions", ()):
            if condition["status"] == "False" and obj["kind"] == "BundleDeployment":
                condition["message"] = f'cannot patch "shop" with kind {name}: {messages[name]}'
        simulation.management.put(obj)
    printed = outputs(simulation.scenario, tmp_path)
    assert {where: found for where, text in printed.items() if (found := leaks(text))} == {}
    for where in ("0: triage", "5: export last", "audit.jsonl", "snapshot.json"):
        assert reason in " ".join(printed[where].split()), printed[where]
