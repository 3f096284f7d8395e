"""Keeps the library's `proofs.json`, in which only a passed test can put a claim."""

import fcntl
from hashlib import sha256

import msgspec

from runbooks.catalog import Catalog
from runbooks.catalog.proofs import PROOFS, Proof


def action_digest(step):
    """Changes with what a fix writes, and not with its wording. A manual step has none."""
    if not step.fix:
        return ""
    action = [step.fix.object, step.fix.action, getattr(step.fix, step.fix.action)]
    return sha256(msgspec.json.encode(action)).hexdigest()[:12]


def steps_that_worked(run):
    """From `audit show -o json` of a resolved run: its applied fixes and verified manual steps."""
    events = [record["event"] for record in run["records"]]
    verified = {x["step"] for x in events if x["type"] == "verified" and x["result"] == "seen"}
    applied = {write["step"] for write in run["writes"] if write["outcome"] == "applied"}
    by_hand = {each["step"] for each in run["manual"]}
    return {(run["runbook"], step) for step in verified & (applied | by_hand)}


def record(test, tag, steps):
    """Replaces what this test had shown on this version. Several versions may run at once."""
    catalog, version = Catalog(), tag.removeprefix("v")
    fresh = {
        Proof(runbook, step, version, test, action_digest(catalog[runbook].runbook.step(step)))
        for runbook, step in steps
    }
    with PROOFS.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        known = msgspec.json.decode(file.read(), type=list[Proof])
        proofs = sorted(
            fresh | {each for each in known if (each.test, each.fleet) != (test, version)}
        )
        content = b"[\n" + b",\n".join(map(msgspec.json.encode, proofs)) + b"\n]\n"
        file.seek(0)
        file.write(content)
        file.truncate()
