"""The fleetmedic command, pointed at an installation."""

import json
import subprocess
import sys
import tempfile

from tests.fleet.lab.installation import CLUSTER

RESOLVED, UNRESOLVED = 0, 1


class Medic:
    """Each has an audit file of its own, so `last` is its own last run."""

    def __init__(self, fleet):
        self._fleet = fleet
        self._home = tempfile.mkdtemp(dir=fleet.directory)

    def command(self, *arguments, expect):
        done = subprocess.run(
            [sys.executable, "-m", "tui", *map(str, arguments)],
            env={"HOME": self._home, "KUBECONFIG": str(self._fleet.kubeconfig)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
        )
        done.said = f"$ fleetmedic {' '.join(map(str, arguments))}\n{done.stderr}{done.stdout}"
        print(done.said)
        assert done.returncode in expect, f"exit {done.returncode}: {done.said}"
        return done

    def triage(self, *options):
        """The findings as (runbook, name of the target). No check may be left unmade."""
        report = json.loads(self._live("triage", "-o", "json", *options, expect=(0, 1)).stdout)
        assert report["unchecked"] == []
        return [(each["runbook"], each["target"]["name"]) for each in report["findings"]]

    def run(self, runbook, *options, approve=(), expect=RESOLVED):
        return self._headless("run", runbook, *options, approve=approve, expect=expect)

    def resume(self, *options, approve=(), expect=RESOLVED):
        return self._headless("resume", "last", *options, approve=approve, expect=expect)

    def _headless(self, *arguments, approve, expect):
        approvals = [f"--approve={step}" for step in approve]
        return self._live(*arguments, "--headless", *approvals, expect=(expect,)).said

    def _live(self, *arguments, expect):
        return self.command(*arguments, "--downstream-context", CLUSTER, expect=expect)
