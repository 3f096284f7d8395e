"""The open console, while the installation is quiet and while it changes."""

import os
import random
import socket
import threading
import time
from collections import deque
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from kube.objects import ref_of
from kube.patches import clone
from runbooks.core.names import BUNDLE_LABEL, CLUSTERS
from tests.benchmarks.measuring import FLEETMEDIC
from tests.benchmarks.terminal import BACKSPACE
from tests.harness.api import timestamp
from tests.harness.controlplane import write_kubeconfig

TICK = 0.1
POLL_SECONDS, CHECK_IN_SECONDS = 15, 900
CHANGES_A_SECOND = 50
UNREADY_AT_ONCE = 100
QUIET_SECONDS = 150
FAULTS = 10
DEAD_CONTEXTS = 50


class Activity(threading.Thread):
    """Fleet's heartbeats at their real rates, and so many other changes a second.

    In those, BundleDeployments drawn at random turn unready, and later ready again.
    """

    def __init__(self, server, changes):
        super().__init__(daemon=True)
        self._server, self._has_ended, self._chance = server, False, random.Random(1)
        objects = server.fleet.objects
        self.gitrepos = [each for each in objects if each["kind"] == "GitRepo"]
        clusters = [each for each in objects if ref_of(each).resource == CLUSTERS]
        # The first GitRepos are kept for the faults that are timed.
        spared = {f"{each['metadata']['name']}-web" for each in self.gitrepos[:FAULTS]}
        self._deployments = [
            each
            for each in objects
            if each["kind"] == "BundleDeployment"
            and each["metadata"]["labels"][BUNDLE_LABEL] not in spared
        ]
        self._unready = deque()
        self._streams = [
            (len(self.gitrepos) / POLL_SECONDS, map(_polled, cycle(self.gitrepos))),
            (len(clusters) / CHECK_IN_SECONDS, map(_checked_in, cycle(clusters))),
            (changes, iter(self._rolled, None)),
        ]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._has_ended = True
        self.join()
        self._server.plane.put_raw({id(each): each for each in self._unready}.values())

    def run(self):
        began, done = time.monotonic(), 0
        while not self._has_ended:
            time.sleep(TICK)
            now = time.monotonic() - began
            due = (islice(each, int(rate * now) - int(rate * done)) for rate, each in self._streams)
            self._server.plane.put_raw({ref_of(x): x for each in due for x in each}.values())
            done = now

    def _rolled(self):
        if len(self._unready) >= UNREADY_AT_ONCE:
            return self._unready.popleft()
        self._unready.append(self._chance.choice(self._deployments))
        unready, now = clone(self._unready[-1]), timestamp(datetime.now(UTC))
        unready["status"]["ready"] = False
        for each in unready["status"]["conditions"]:
            if each["type"] == "Ready":
                each.update(status="False", message="Available: 0/1", lastUpdateTime=now)
        return unready


def _polled(gitrepo):
    gitrepo["status"]["lastPollingTriggered"] = timestamp(datetime.now(UTC))
    return gitrepo


def _checked_in(cluster):
    cluster["status"]["agent"]["lastSeen"] = timestamp(datetime.now(UTC))
    return cluster


def cpu_and_memory(pid):
    """Seconds and MB, from Linux's /proc."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def measure_quiet(runner, server):
    with Activity(server, 0), runner.terminal([FLEETMEDIC], server) as screen:
        runner.figures.add("console, first picture", wall=screen.sees("watching"))
        screen.wait(5)
        before, _ = cpu_and_memory(screen.pid)
        screen.wait(QUIET_SECONDS)
        after, memory = cpu_and_memory(screen.pid)
    runner.figures.add("console, quiet", share=(after - before) / QUIET_SECONDS, peak=memory)


def measure_changes(runner, server):
    """A git job fails, and the clock stops when its GitRepo's name is on the screen."""
    activity, delays, echoes = Activity(server, CHANGES_A_SECOND), [], []
    with activity, runner.terminal([FLEETMEDIC], server) as screen:
        screen.sees("watching")
        screen.wait(5)
        for gitrepo in activity.gitrepos[:FAULTS]:
            for state in ("Failed", "Current"):
                gitrepo["status"]["gitJobStatus"] = state
                screen.press("")
                server.plane.put_raw([gitrepo])
                if state == "Failed":
                    delays.append(screen.sees(f"default/{gitrepo['metadata']['name']}"))
                screen.wait(2 + random.random())
        screen.press("/")
        screen.sees("Filter")
        for keys, echo in [("§", "§"), (BACKSPACE, "Filter")] * 50:
            screen.press(keys)
            echoes.append(screen.sees(echo))
            screen.wait(0.1)
    runner.figures.add("change to screen, median", wall=median(delays), slowest_key=median(echoes))
    runner.figures.add("change to screen, slowest", wall=max(delays), slowest_key=max(echoes))


def measure_memory(runner, server, minutes):
    with Activity(server, CHANGES_A_SECOND), runner.terminal([FLEETMEDIC], server) as screen:
        screen.sees("watching")
        for minute in range(1, minutes + 1):
            before, _ = cpu_and_memory(screen.pid)
            screen.wait(60)
            after, memory = cpu_and_memory(screen.pid)
            if minute in (1, minutes) or not minute % 15:
                name = f"console, after {minute} min of changes"
                runner.figures.add(name, peak=memory, share=(after - before) / 60)


def measure_dead_contexts(runner, server):
    """They take the connection, and never answer."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as silent:
        dead = server.plane.context()
        dead["cluster"]["server"] = f"https://127.0.0.1:{silent.getsockname()[1]}"
        others = {f"dead-{number}": dead for number in range(DEAD_CONTEXTS)}
        contexts = {"management": server.plane.context(), **others}
        file = write_kubeconfig(runner.home / "dead-contexts", contexts)
        command = [FLEETMEDIC, "triage", "--all-contexts", "--kubeconfig", file]
        runner.measure(f"triage, {DEAD_CONTEXTS} contexts that do not answer", command, server)
        said = runner.output([*command, "--request-timeout", "2s"]).stdout
    assert said.count("not used") == 1 and f"{DEAD_CONTEXTS} contexts were" in said, said
