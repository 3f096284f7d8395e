"""Which steps have brought real Fleet back, and on which versions.

For the built-in library that comes from `proofs.json`, which the tests against real Fleet write.
"""

from functools import cache

import msgspec

from runbooks.catalog.loading import BUILT_IN, Entry
from runbooks.format.steps import Step

PROOFS = BUILT_IN / "proofs.json"


class Proof(msgspec.Struct, frozen=True, order=True):
    """One step in one passed test. `action` is a digest of what a fix wrote at that time."""

    runbook: str
    step: str
    fleet: str
    test: str
    action: str


@cache
def recorded_proofs() -> list[Proof]:
    return msgspec.json.decode(PROOFS.read_bytes(), type=list[Proof])


def proven_steps(entry: Entry) -> dict[str, list[str]]:
    """The Fleet versions for each step. A team's runbook has no recorded runs."""
    steps: dict[str, list[str]] = {}
    for proof in recorded_proofs() if entry.built_in else ():
        if proof.runbook == entry.runbook.id:
            steps[proof.step] = sorted({*steps.get(proof.step, ()), proof.fleet})
    return steps


def proof_summary(entry: Entry) -> str:
    if not entry.built_in:
        return entry.runbook.proven.summary
    versions = sorted({each for some in proven_steps(entry).values() for each in some})
    # The test suite plays every built-in incident on a real API server.
    return f"real Fleet {', '.join(versions)}" if versions else "real API server"


def proof_text(entry: Entry) -> str:
    """For a runbook's page."""
    claim = entry.runbook.proven
    if not entry.built_in:
        source = " (as the file itself says)" if claim.fleet or claim.api_server else ""
        return f"{claim.summary}{source}. {claim.note}".strip()
    steps = [f"{step} on {', '.join(versions)}" for step, versions in proven_steps(entry).items()]
    return f"real Fleet: {'; '.join(steps)}." if steps else f"{proof_summary(entry)}."


def proof_warning(entry: Entry, step: Step, version: str) -> str:
    """For the review of a fix. Empty if it has been proven on this very version."""
    versions = proven_steps(entry).get(step.id, [])
    if version in versions or not entry.runbook.about_fleet:
        return ""
    claimed = entry.runbook.proven.fleet
    if version in claimed:
        return f"Only the runbook's own file says that it has been proven on Fleet {version}."
    here = f"Fleet {version}" if version else "this Fleet, whose version is not known"
    if claimed:
        elsewhere = f"The runbook's file names {', '.join(claimed)}."
    elif versions:
        elsewhere = f"It has worked on {', '.join(versions)}."
    else:
        elsewhere = "No test on real Fleet has run it."
    return f"This fix has not been proven on {here}. {elsewhere}"
