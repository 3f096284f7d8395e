"""A hand-over file as JSON, which anybody can edit and give new hashes."""

import json
from hashlib import sha256

from runbooks.journal.file import Journal
from tests.harness.cli import fleetmedic


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def records_in(file):
    return [json.loads(line) for line in file.read_text().splitlines()[1:]]


def chained(records):
    lines = [compact({"fleetmedic-handover": 1, "records": len(records)})]
    head = sha256(lines[0].encode()).hexdigest()
    for record in records:
        own = {key: value for key, value in record.items() if key not in ("prev", "hash")}
        body = compact(own | {"prev": head})[:-1]
        head = sha256(body.encode()).hexdigest()
        lines.append(f'{body},"hash":"{head}"}}')
    return "\n".join(lines) + "\n"


def events(records, kind):
    return [each["event"] for each in records if each["event"]["type"] == kind]


def add(records, *added):
    records += [records[-1] | {"event": each} for each in added]


def hand_over(shop, edit=None, to="ben"):
    """Moves the shop to the colleague's audit file. Returns what `import` said."""
    file, theirs = shop.folder.parent / "handover.jsonl", shop.folder.parent / f"{to}.jsonl"
    words = ("export", "last", "--handover", file, "--force")
    assert fleetmedic(*words, "--audit-file", shop.journal.path).code == 0
    if edit:
        edit(records := records_in(file))
        file.write_text(chained(records))
    shop.journal = Journal(theirs)
    return fleetmedic("import", file, "--audit-file", theirs)
