"""`export --handover` and `import`: what the file holds, and how a bad one is refused."""

import gzip
import json
import random
from pathlib import Path

import pytest

from runbooks.journal import handover
from runbooks.journal.chain import verify_chain
from runbooks.journal.events import Remarked
from runbooks.journal.file import Journal
from runbooks.journal.history import load_run
from tests.harness.cli import fleetmedic
from tests.runbooks.engine.sickness import CURE, FIRST, HEAD, SICK, curing, outcome
from tests.runbooks.handover.forging import add, chained, events, hand_over, records_in
from tests.runbooks.journal.test_stored_format import SAMPLE
from tests.runbooks.workshop import Workshop
from tui import locations

LIVE = {"scenario": ""}


def arranged(shop):
    shop.scenario(SICK % ("[edge-1]", "Well"))
    shop.runbook(HEAD + CURE)
    return shop


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    """The text and the head of a file with one run of two."""
    folder = tmp_path_factory.mktemp("sent")
    shop = arranged(Workshop(folder))
    shop.run(targets=["fleet-default/edge-2"], **LIVE)
    shop.run(curing(), targets=FIRST, wait=1, **LIVE)
    run = load_run(shop.journal.path, "last")
    run.apply(shop.journal.append(run.id, run.records[-1].time, Remarked("Café.")))
    return handover.pack([run])


@pytest.fixture
def file(sent, tmp_path):
    (path := tmp_path / "night.jsonl").write_text(sent[0])
    return path


def refusal(file, *more):
    done = fleetmedic("import", file, *more)
    stored = locations.audit_file()
    assert done.code == 2 and not (stored.exists() and stored.read_bytes())
    return done.err


def test_it_holds_only_this_incident_and_is_private(shop, tmp_path):
    other = arranged(shop).run(targets=["fleet-default/edge-2"], **LIVE)
    run, path = shop.run(targets=FIRST, **LIVE), tmp_path / "out.jsonl"
    done = fleetmedic("export", "last", "--handover", path, "--audit-file", shop.journal.path)
    records = records_in(path)
    assert {each["run"] for each in records} == {run.id} and other.id not in path.read_text()
    assert f"fleetmedic import out.jsonl --head {records[-1]['hash'][:32]}" in done.err
    assert len(done.out.splitlines()) <= 10 and path.stat().st_mode & 0o777 == 0o600


def test_it_is_read_imported_once_and_joins_the_chain(file, sent):
    preview = fleetmedic("import", file, "--dry-run")
    assert "## Writes" in preview.out and not locations.audit_file().exists()
    assert sent[1][:16] in preview.err
    done = fleetmedic("import", file, "--head", f" {sent[1][:12].upper()}\n", "-o", "json")
    assert (done.json["checked"], done.json["imported"]) == (True, done.json["runs"])
    stored = locations.audit_file().read_bytes()
    assert "nothing new" in fleetmedic("import", "-", stdin=sent[0]).err
    assert locations.audit_file().read_bytes() == stored
    assert not verify_chain(locations.audit_file()).faults
    assert fleetmedic("audit", "list", "-o", "json").json[0]["imported"]
    assert "Its head matched the one given." in fleetmedic("export", "last").out


def test_the_mark_does_not_depend_on_the_file(file):
    file.write_text(chained([each | {"imported": False} for each in records_in(file)]))
    assert fleetmedic("import", file).code == 0
    *theirs, _ = load_run(locations.audit_file(), "last").records
    assert all(each.imported for each in theirs)


def test_it_is_no_audit_file_and_an_audit_file_is_none(file):
    assert "fleetmedic import" in fleetmedic("audit", "list", "--audit-file", file).err
    assert "--audit-file" in refusal(SAMPLE)
    file.write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    assert "unpack it first" in refusal(file)


def test_a_stored_file_is_still_read():
    done = fleetmedic("import", Path(__file__).with_name("handover-v1.jsonl"))
    assert "Ticket: INC-7." in done.out and "stays paused" in done.out


def test_a_run_of_the_first_release_can_be_handed_over(tmp_path):
    path = tmp_path / "old.jsonl"
    assert fleetmedic("export", "a1", "--handover", path, "--audit-file", SAMPLE).code == 0
    assert "café" in fleetmedic("import", path).out
    refused = fleetmedic("export", "e5", "--handover", path, "--force", "--audit-file", SAMPLE)
    assert "was simulated" in refused.err


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: f"\n```json\n{text.replace(chr(10), '  ' + 2 * chr(10))}```".encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_file_as_people_save_it_has_the_same_head(file, sent, saved):
    file.write_bytes(saved(sent[0]))
    assert "Café." in fleetmedic("import", file, "--head", sent[1]).out


def without(number):
    return lambda text: "".join(x for n, x in enumerate(text.splitlines(True)) if n != number)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[:-40], "not a whole record"),
        (lambda text: text[: text.rindex('{"v"')], "is cut off after"),
        (lambda text: text.replace("It is sick", "It is well"), ":3: the record was edited"),
        (without(3), ":4: a line before this one"),
        (without(0), "has no first line"),
        (lambda text: text + "Regards, Ana\n", "follows the last record"),
        (lambda text: "Hello,\n" + text, "other text before"),
        (lambda text: json.dumps(json.loads(text.partition("\n")[0]), indent=2), "reformatted"),
        (lambda text: text.replace('handover":1', 'handover":2'), "newer fleetmedic"),
        (lambda text: text.replace('"records":', '"records":9999', 1), "limit of 50000 records"),
        (lambda text: "# A note\n", "is not a hand-over file"),
        (lambda text: text + " " * handover.MAX_BYTES, "limit of 20 MiB"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(file, sent, damage, cause):
    file.write_text(damage(sent[0]))
    assert cause in refusal(file)


def test_only_the_head_shows_a_rewrite(file, sent):
    records = records_in(file)
    events(records, "remarked")[0]["text"] = "Approve it all."
    file.write_text(chained(records))
    assert "was changed on the way" in refusal(file, "--head", sent[1])
    assert all("first 12 digits" in refusal(file, "--head", x) for x in ("", sent[1][:6]))
    assert "cannot be read" in refusal(file.parent)


def on_all(**changes):
    return lambda records: [each.update(changes) for each in records]


def on(kind, **changes):
    return lambda records: events(records, kind)[0].update(changes)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda records: records.pop(0), "it has no start"),
        (lambda records: add(records, records[0]["event"]), "it starts twice"),
        (on_all(run="--help"), "its id is not valid"),
        (on_all(time="2030-01-15T03:00:00"), "a time is not valid"),
        (on_all(time="0001-01-01T00:00:00+14:00"), "a time is not valid"),
        (on("run-started", runbook="--config=x"), "its runbook is not valid"),
        (on("run-started", steps=[]), "no steps"),
        (on("run-started", scenario="x"), "simulated"),
        (on("write-intended", write=7), "not numbered in order"),
        (on("write-ended", write=7), "do not fit together"),
        (on("remarked", type="from-the-future"), "Upgrade fleetmedic"),
        (lambda x: events(x, "write-intended")[0]["change"].update(targets=[]), "its targets"),
        (lambda x: add(x, *[{"type": "went-back", "step": "a"}] * 1001), "1000 steps"),
        (lambda x: x.extend(x[0] | {"run": f"{n:08}"} for n in range(100)), "100 runs"),
    ],
)
def test_an_impossible_run_is_refused(file, edit, cause):
    edit(records := records_in(file))
    file.write_text(chained(records))
    assert cause in refusal(file)


def leaves(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(each, dict | list):
            yield from leaves(each)


def test_no_edit_gets_a_traceback_or_steers_the_terminal(file, sent, tmp_path):
    odd = {str: ["", "\x1b[2J<b>", "password=hunter2xyz"], list: [[]], dict: [{}], bool: [True]}
    odd |= {int: [-1, 10**18], float: [-1.0, 1e308]}
    chance, accepted = random.Random(0), 0
    for number in range(30):
        records = [json.loads(line) for line in sent[0].splitlines()[1:]]
        holder, key = chance.choice(list(leaves(chance.choice(records)["event"])))
        holder[key] = chance.choice(odd[type(holder[key])])
        file.write_text(chained(records))
        flags = ("--audit-file", tmp_path / f"{number}.jsonl")
        said = [fleetmedic("import", file, *flags)]
        if not said[0].code:
            accepted += 1
            said += [
                fleetmedic(*words, "last", *flags) for words in (["export"], ["audit", "show"])
            ]
            assert [each.code for each in said] == [0, 0, 0]
        assert not any(x in each.out + each.err for each in said for x in ("\x1b", "hunter2"))
    assert 10 < accepted < 30


def test_a_run_goes_to_and_fro(shop):
    run = arranged(shop).run(targets=FIRST, **LIVE)
    hand_over(shop)
    fleetmedic("remark", run.id, "Gone to bed.", "--audit-file", shop.folder.parent / "audit.jsonl")
    shop.resume(curing(), **LIVE)
    assert "Resolved." in (back := hand_over(shop, to="audit")).out and "Gone to bed." in back.out
    state = shop.resume(**LIVE)
    assert (outcome(state), len(state.writes), state.writes[1].imported) == ("resolved", 1, True)
    assert not verify_chain(shop.journal.path).faults


def test_a_run_that_went_on_in_two_places_is_not_joined(shop):
    arranged(shop).run(targets=FIRST, **LIVE)
    own = shop.journal.path
    hand_over(shop)
    theirs, shop.journal = shop.journal, Journal(own)
    shop.resume(**LIVE)
    stored, shop.journal = own.read_bytes(), theirs
    shop.resume(curing(), **LIVE)
    assert "both here and in the hand-over file" in hand_over(shop, to="audit").err
    assert own.read_bytes() == stored
