"""Whole processes, measured in turn, so that a change in the machine's mood touches all alike."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from tests.benchmarks.terminal import Terminal

HERE = Path(__file__).parent
FLEETMEDIC = Path(sys.executable).with_name("fleetmedic")


class Figures:
    """Every sample, by program and measure. Reading one gives the median."""

    def __init__(self):
        self.samples = {}

    def add(self, program, **measures):
        for measure, value in measures.items():
            self.samples.setdefault((program, measure), []).append(value)

    @property
    def programs(self):
        return list(dict.fromkeys(program for program, _ in self.samples))

    def __getitem__(self, key):
        return median(self.samples[key])


class Runner:
    """Programs get a home of their own, and compiled bytecode as an installed package has."""

    def __init__(self, home):
        self.home, self.figures = home, Figures()
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "PYTHONPYCACHEPREFIX": str(home / "bytecode"),
            "K9S_CONFIG_DIR": str(home / "k9s"),
            "K9S_LOGS_DIR": str(home / "k9s"),
        }
        (home / "k9s").mkdir()
        (home / "k9s" / "config.yaml").write_text("k9s:\n  skipLatestRevCheck: true\n")

    def output(self, command, server=None):
        return self._run(command, server, subprocess.PIPE)

    def measure(self, name, command, server=None, exit_code=0):
        record, before = self.home / "record", server.requests() if server else 0
        timed = [sys.executable, "-S", HERE / "stopwatch.py", record, *command]
        done = self._run(timed, server, subprocess.DEVNULL)
        code, wall, cpu, peak = map(float, record.read_text().split())
        assert code == exit_code, f"{name} ended with {code:.0f}: {done.stderr}"
        self.figures.add(name, wall=wall, cpu=cpu, peak=peak)
        if server:
            self.figures.add(name, requests=server.requests() - before)

    def terminal(self, command, server):
        return Terminal(command, self._environment_for(server))

    def _run(self, command, server, stdout):
        return subprocess.run(
            list(map(str, command)),
            env=self._environment_for(server),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )

    def _environment_for(self, server):
        return self._environment | ({"KUBECONFIG": str(server.plane.kubeconfig)} if server else {})
