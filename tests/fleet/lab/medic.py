"""The fleetmedic command, pointed at an installation."""

import json
import shlex
import subprocess
import sys
import tempfile

from tests.fleet.lab.installation import CLUSTER

RESOLVED, UNRESOLVED = 0, 1
LONGEST_VERIFICATION = 240


class Medic:
    """Each has an audit file of its own, so `last` is its own last run."""

    def __init__(self, fleet):
        self._fleet = fleet
        self._home = tempfile.mkdtemp(dir=fleet.directory)

    def findings(self, *, complete=True):
        """With `complete`, no check may be left unmade. That needs an agent that stays put."""
        report = json.loads(self.command("triage", "-o", "json", "--downstream-context", CLUSTER))
        assert not (complete and report["unchecked"])
        return report["findings"]

    def triage(self, *, complete=True):
        findings = self.findings(complete=complete)
        return [(each["runbook"], each["target"]["name"]) for each in findings]

    def run(self, runbook, *options, approve=(), by_hand=None, expect=RESOLVED):
        """`by_hand` maps each manual step at which the run must stop to what is done there."""
        shared = ["--headless", f"--wait={LONGEST_VERIFICATION}", "--downstream-context", CLUSTER]
        shared += [f"--approve={step}" for step in approve]
        command = ["run", runbook, *options]
        for step, act in (by_hand or {}).items():
            assert f"[{step}]" in self.command(*command, *shared, expect=(UNRESOLVED,))
            act()
            command = ["resume", "last"]
        return self.command(*command, *shared, expect=(expect,))

    def command(self, *arguments, expect=(0, 1)):
        done = subprocess.run(
            [sys.executable, "-m", "tui", *map(str, arguments)],
            env={"HOME": self._home, "KUBECONFIG": str(self._fleet.kubeconfig)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=4 * LONGEST_VERIFICATION,
        )
        print(f"$ fleetmedic {shlex.join(done.args[3:])}\n{done.stderr}{done.stdout}")
        assert done.returncode in expect, f"exit {done.returncode}: {done.stderr}{done.stdout}"
        return done.stdout
