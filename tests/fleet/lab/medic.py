"""The fleetmedic command, pointed at an installation."""

import json
import os
import shlex
import subprocess
import sys
import tempfile

from tests.fleet.proofs import steps_that_worked

RESOLVED, UNRESOLVED = 0, 1
LONGEST_VERIFICATION = 240


class Medic:
    """Each has an audit file of its own, so `last` is its own last run.

    The steps of each resolved run are added to `proved`, by default the installation's.
    """

    def __init__(self, fleet, proved=None):
        self._fleet = fleet
        self._proved = fleet.proved if proved is None else proved
        self._home = tempfile.mkdtemp(dir=fleet.directory)

    def report(self):
        return json.loads(self.command("triage", "-o", "json", *self._fleet.downstream_flags))

    def findings(self, *, complete=True):
        """With `complete`, no check may be left unmade. That needs an agent that stays put."""
        report = self.report()
        assert not (complete and report["unchecked"])
        return report["findings"]

    def triage(self, *, complete=True):
        findings = self.findings(complete=complete)
        return [(each["runbook"], each["target"]["name"]) for each in findings]

    def trace(self, *arguments, expect):
        options = ("-o", "json", *self._fleet.downstream_flags)
        return json.loads(self.command("trace", *arguments, *options, expect=(expect,)))[
            "deliveries"
        ]

    def run(self, runbook, *options, approve=(), by_hand=None, expect=RESOLVED):
        """`by_hand` maps each manual step at which the run must stop to what is done there."""
        shared = ["--headless", f"--wait={LONGEST_VERIFICATION}", *self._fleet.downstream_flags]
        shared += [f"--approve={step}" for step in approve]
        command = ["run", runbook, *options]
        for step, act in (by_hand or {}).items():
            assert f"[{step}]" in self.command(*command, *shared, expect=(UNRESOLVED,))
            act()
            command = ["resume", "last"]
        said = self.command(*command, *shared, expect=(expect,))
        if expect == RESOLVED:
            record = self.last_run()
            assert record["outcome"] == "resolved"
            self._proved.update(steps_that_worked(record))
        return said

    def last_run(self):
        return json.loads(self.command("audit", "show", "last", "-o", "json", quiet=True))

    def paste(self, command):
        """Runs a printed command as a person would, in a shell that has no kubeconfig."""
        path = os.pathsep.join([os.environ["KUBEBUILDER_ASSETS"], os.environ["PATH"]])
        environment = {"HOME": self._home, "PATH": path}
        with self._fleet.workstation() as start:
            words = [*start, "/bin/sh", "-c", command]
            return subprocess.check_output(words, env=environment, text=True, timeout=120)

    def command(self, *arguments, expect=(0, 1), quiet=False):
        kubeconfig = ("--kubeconfig", self._fleet.kubeconfig)
        words = [*map(str, (*arguments, *kubeconfig))]
        with self._fleet.workstation() as start:
            done = subprocess.run(
                [*start, sys.executable, "-m", "tui", *words],
                env={"HOME": self._home},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=4 * LONGEST_VERIFICATION,
            )
        if not quiet:
            print(f"$ fleetmedic {shlex.join(words)}\n{done.stderr}{done.stdout}")
        assert done.returncode in expect, f"exit {done.returncode}: {done.stderr}{done.stdout}"
        return done.stdout
