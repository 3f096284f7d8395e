"""The command line against a faulty server, and the server's own record to judge it by."""

import json
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

from runbooks.catalog import Catalog
from runbooks.journal.chain import verify_chain
from tests.harness.cli import fleetmedic
from tests.harness.processes import wait_for

LIBRARY = Path(__file__).parent / "library"
GITREPOS = "gitrepos.fleet.cattle.io"

FIX_ONE = ("run", "sync", "--headless", "--approve", "sync", "--target", "fleet-default/a")
FIX_ALL = FIX_ONE[:-2]
RESUME = ("resume", "last", "--headless", "--approve", "sync")
UNDO = ("undo", "last", "--headless", "--approve", "sync")


@cache
def catalog(*folders):
    return Catalog(folders)


class Night:
    """`cluster` names the one whose writes are checked."""

    def __init__(self, played, folder, cluster="management"):
        self.played, self.audit_file = played, folder / "audit.jsonl"
        self.plane, self.proxy = played.planes[cluster], played.proxies[cluster]
        self.proxy.calls.clear()
        self._earlier = {event["auditID"] for event in self.plane.audit()}
        self.flags = ["--kubeconfig", played.kubeconfig, "--audit-file", self.audit_file]
        self.flags += ["--runbooks", LIBRARY]

    def run(self, *words):
        return fleetmedic(*self.flags, *words)

    def spawn(self, *words, **options):
        """A process of its own, for signals and limits."""
        command = [sys.executable, "-m", "tui", *map(str, (*self.flags, *words))]
        options["env"] = os.environ | {"PYTHONUNBUFFERED": ""}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **streams)

    def at(self, stage, action, **rule):
        """Acts on the requests of one stage of the next command."""
        start = len(self.proxy.calls)

        def is_due(call):
            return stage_of(call, self.proxy.calls[start:]) == stage

        return self.proxy.on(action, when=is_due, **rule)

    def hold(self, stage, then, **rule):
        """Keeps one request waiting, before or after the server has seen it, until `heal`."""
        reached, healed = threading.Event(), self.proxy.healed

        def wait(call):
            reached.set()
            healed.wait()

        self.at(stage, then(wait), times=1, **rule)
        return reached

    def gitrepo(self, name="a"):
        return self.plane.api.get(GITREPOS, "fleet-default", name)

    def change(self, patch, subresource=""):
        self.plane.api.patch(GITREPOS, "fleet-default", "a", patch, subresource)

    def counters(self):
        """Each starts at 1."""
        return [each["spec"]["forceSyncGeneration"] for each in self.plane.api.list(GITREPOS)]

    def events(self, kind):
        lines = self.audit_file.read_text().splitlines() if self.audit_file.exists() else []
        records = map(json.loads, lines)
        return [each["event"] for each in records if each["event"]["type"] == kind]

    def outcomes(self):
        """The last word on each write."""
        ended = {each["write"]: each["outcome"] for each in self.events("write-ended")}
        return [ended.get(each["write"], "unknown") for each in self.events("write-intended")]

    def stored(self):
        """The writes that the server's audit log shows as stored."""
        answers = (call.answer for call in self.proxy.writes if call.answer)
        expected = {dict(answer.headers)["Audit-Id"] for answer in answers}
        # The server logs a request after it has answered.
        wait_for(lambda: expected <= {x["auditID"] for x in self.plane.audit()}, "the audit log")
        return [
            event
            for event in self.plane.audit()
            if event["auditID"] not in self._earlier
            and event["verb"] != "create"
            and "dryRun" not in event["requestURI"]
            and event["responseStatus"]["code"] == 200
        ]

    def check_books(self):
        """Every request has its own intent, and the applied ones are what the server stored."""
        intents, stored = self.events("write-intended"), self.stored()
        names = [each["change"]["object"]["name"] for each in intents]
        paths = (call.path.removesuffix("/status") for call in self.proxy.writes)
        assert [path.rpartition("/")[2] for path in paths] == names
        applied = [n for n, end in zip(names, self.outcomes(), strict=True) if end == "applied"]
        assert applied == [event["objectRef"]["name"] for event in stored]
        heard = [x for x in self.events("write-ended") if x["answer"] == "accepted"]
        assert {x["audit_id"] for x in heard} <= {event["auditID"] for event in stored}
        assert verify_chain(self.audit_file).faults == []


def resolved(result):
    return result.code == 0 and "Outcome: resolved" in result.out


def stage_of(call, calls):
    """Where a fix of one target stands, by this request and those before it."""
    earlier = calls[: calls.index(call)]
    if call.is_write:
        return "write"
    if any(each.is_write for each in earlier):
        return "verify"
    if call.is_dry_run:
        return "dry run"
    if any(each.is_dry_run for each in earlier):
        return "second look"
    if call.path.endswith("/selfsubjectaccessreviews"):
        return "rights"
    if call.path.endswith("/configmaps/guard"):
        return "guard"
    if "/gitrepos" in call.path:
        read = any(each.path.endswith("/gitrepos/a") and each.answer for each in earlier)
        return "plan" if read else "diagnosis"
    return "connect" if call.path.endswith("/selfsubjectreviews") else ""
