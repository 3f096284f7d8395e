"""Users, contexts and names are no secrets, whatever they look like."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
import pytest

from kube.objects import ref_of
from kube.text.redaction import redact, redact_text
from runbooks.core.model import Change, ClusterInfo, FieldChange, Target
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from tests.harness.cli import fleetmedic
from tests.harness.sampling import scenario_names
from tests.safety.outputs import outputs, run_words
from tui import locations

PEOPLE = [
    "oidc:jane@prod",
    "system:admin@prod",
    "oidc:jane.doe@example.com",
    "corp-sso:jdoe2@example.com",
    "keycloak-auth:jane@prod",
    "system:serviceaccount:auth:deployer",
    "system:serviceaccount:vault-secret:reader",
    "system:admin@api.example.com:6443",
    "default/api-example-com:6443/kube:admin",
    "arn:aws:eks:eu-west-1:123456789012:cluster/auth",
]
NAMES = ["db-password", "glpat-rotation-service", "hvs.example.internal", "a--token", "secret"]


@pytest.mark.parametrize("who", [*PEOPLE, *NAMES, "https://k8s-auth:6443/k8s/clusters/c-abcde"])
@pytest.mark.parametrize(
    "sentence",
    [
        "<>",
        "kubectl --context <> -n fleet-default get pods",
        "fleetmedic run cluster-offline --target <> --read-only",
        "Cannot use context <>: unreachable: no answer. Check the network.",
        'User "<>" cannot list resource "secrets"',
        "The fix goes to (<>), as <>.",
    ],
)
def test_a_sentence_quotes_them_whole(sentence, who):
    text = sentence.replace("<>", who)
    assert redact_text(text) == text


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "sentence",
    [
        "GitRepo fleet-default/<>: ErrApplied(1) [Cluster a/b]",
        "fleet-default/<>: 3 of 4 are ready",
        "Cluster <>: 0/1 bundles",
    ],
)
def test_what_follows_an_object_s_name_is_not_its_value(sentence, name):
    text = sentence.replace("<>", name)
    assert redact_text(text) == text


def test_data_that_is_keyed_by_objects_keeps_its_values():
    counts = {"perClusterResourceCounts": {"fleet-default/auth": {"ready": 3}}}
    assert redact(counts) == counts


@pytest.mark.parametrize(
    "text",
    [
        "https_proxy=bob:hunter@proxy",
        "bob:hunter@proxy.example.com:3128",
        "bob:hunter@git.example.com/a.git",
        "app:hunter@tcp(db:3306)/shop",
        "bob:hunter!@git.example.com",
        "bob:x7Qhunter@git.example.com",
        "kubectl --context https://bob:hunter@example.com",
        "example.com/token: hunter2",
        "secret/data/db/password: hunter",
        "shop/db-password: hunter2",
    ],
)
def test_credentials_that_look_much_like_them_still_go(text):
    assert "hunter" not in redact_text(text)


def test_the_audit_file_only_filters_control_characters_from_identities(tmp_path):
    odd = "password=x7Q"
    target = Target("roles.rbac.authorization.k8s.io", "Role", "shop", odd, odd)
    here = ClusterInfo(odd, "https://example.com", odd, login=odd)
    change = Change(target, odd, here.server, "merge", [FieldChange((odd,))], "", [target.key])
    journal, now = Journal(tmp_path / "audit.jsonl"), datetime.now(UTC)
    for event in [
        e.RunStarted("a", "A", "", "live", here, "0", [], downstream=[odd], asked_for=[odd]),
        e.Diagnosed(target, "confirmed"),
        e.Vouched(target, odd, "uid"),
        e.Remembered("step", target.key, {}),
        e.WriteIntended("step", 1, change, odd),
        e.StepEnded("step", "done", {target.key: ["next"]}, {target.key: "unresolved"}),
    ]:
        assert journal.append("run", now, event).event == event
    loose = msgspec.structs.replace(here, user="a\x1bb", server="https://bob:x7Q@example.com")
    stored = journal.append("run", now, e.Resumed("resume", "live", loose)).event.cluster
    assert (stored.user, stored.server) == ("a\ufffdb", "https://[redacted]@example.com")
    said = journal.append("run", now, e.Said("step", [target.key], odd)).event
    assert said.text == "password=[redacted]"


def rename(simulation, name, context):
    for sandbox in simulation.sandboxes.values():
        objects = sandbox.objects()
        for obj in objects:
            sandbox.remove(ref_of(obj))
        for obj in objects:
            sandbox.put(json.loads(renamed(json.dumps(obj), name)))
    endpoint = simulation.management.endpoint
    simulation.management.endpoint = replace(endpoint, context=context)


def renamed(text, name):
    return re.sub(r"\b(shop|edge-\d+)\b", rf"\1-{name}", text)


@pytest.mark.sampled(one_in=16)
@pytest.mark.parametrize("sample", scenario_names())
def test_no_output_hides_more_for_the_names_in_it(simulate, sample):
    def masked(name, context):
        simulation = simulate(sample)
        rename(simulation, name, context)
        printed = [fleetmedic("triage", *form) for form in ((), ("-o", "json"), ("-o", "markdown"))]
        for expected in simulation.scenario.expect.runs[:1]:
            words = [renamed(word, name) for word in run_words(expected)]
            printed += [fleetmedic(*words, "--read-only"), fleetmedic("export", "last")]
        return re.findall(r".{0,80}\[redacted", "".join(each.out for each in printed))

    odd = masked("password", "oidc:jane@prod")
    assert len(odd) == len(masked("ordinary", "prod")), odd


def test_a_fix_is_recorded_with_its_context(simulate, tmp_path):
    simulation = simulate("cluster-namespace-missing")
    endpoint = simulation.management.endpoint
    simulation.management.endpoint = replace(endpoint, context="oidc:jane@prod")
    printed = outputs(simulation.scenario, tmp_path)
    assert "[redacted]@" not in "".join(printed.values())
    assert '"context": "oidc:jane@prod"' in printed["snapshot.json"]
    events = (json.loads(line)["event"] for line in locations.audit_file().read_text().splitlines())
    change = next(each["change"] for each in events if each["type"] == "write-intended")
    assert change["context"] == "oidc:jane@prod"
    assert change["command"].startswith("kubectl --context oidc:jane@prod ")
