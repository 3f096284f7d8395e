"""Everything that the command line prints and stores about one incident."""

from tests.harness.cli import fleetmedic
from tui import locations


def run_words(expected, targets=True):
    words = ["run", expected.runbook, "--headless"]
    for flag, values in {
        "--target": expected.targets if targets else (),
        "--set": [f"{name}={value}" for name, value in expected.set.items()],
    }.items():
        words += [word for value in values for word in (flag, value)]
    return words


def outputs(scenario, folder):
    """By command. A read-only run shows every step, and the second run makes the fixes."""
    printed = {}

    def keep(*words):
        done = fleetmedic(*words)
        printed[f"{len(printed)}: {' '.join(map(str, words))}"] = done.out + done.err
        return done

    for form in ((), ("-o", "json"), ("-o", "markdown")):
        keep("triage", *form)
    keep("snapshot", folder / "snapshot.json")
    for expected in scenario.expect.runs[:1]:
        approvals = [word for step in expected.approve for word in ("--approve", step)]
        for more in (["--read-only"], [*approvals, "--wait", "60", "-o", "json"]):
            keep(*run_words(expected), *more)
            keep("export", "last")
        keep("audit", "show", "last")
        keep("export", "last", "--handover", folder / "handover.jsonl", "-o", "json")
    stored = (folder / "snapshot.json", folder / "handover.jsonl", locations.audit_file())
    return printed | {path.name: path.read_text() for path in stored if path.exists()}
