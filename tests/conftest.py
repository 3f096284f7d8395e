"""Isolation from the developer's own clusters, and real API servers for the tests that ask."""

import gc
import os
import signal
import socket
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from textwrap import dedent

import pytest

from runbooks.authoring.testing import START
from runbooks.core.clock import SimulatedClock
from runbooks.journal.file import Journal
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_session
from tests.harness.controlplane import ControlPlane, missing_programs, write_kubeconfig
from tests.harness.crds import fleet_crds, rancher_crds
from tests.harness.sampling import is_in_sample
from tests.harness.scenarios import Played
from tui.settings import Settings

# These steer the tests. Any other FLEETMEDIC_ variable would steer the product.
TEST_VARIABLES = ("FLEETMEDIC_REQUIRE_SERVER", "FLEETMEDIC_NEWEST_PYTHON")
# A worker takes a whole file. One of these that started last would leave the other workers idle.
SLOW_FIRST = (
    "tests/runbooks/library/test_library.py",
    "tests/runbooks/library/test_on_real_servers.py",
    "tests/runbooks/simulation/test_on_servers.py",
    "tests/release/",
    "tests/tui/",
    "tests/faults/",
    "tests/safety/",
)


def pytest_addoption(parser):
    parser.addoption(
        "--all-scenarios",
        action="store_true",
        help="use every scenario where a sample is the default",
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all-scenarios"):
        items[:] = filter(is_in_sample, items)
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in SLOW_FIRST])


def pytest_configure(config):
    config.addinivalue_line("markers", "sampled(one_in): every case runs only with --all-scenarios")
    # The tests make many short-lived objects beside a large library that stays.
    gc.set_threshold(50_000, 20, 100)
    # A background job or nohup ignores these signals, and the programs we start would too.
    for number, usual in {
        signal.SIGINT: signal.default_int_handler,
        signal.SIGHUP: signal.SIG_DFL,
    }.items():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, usual)


@pytest.fixture(autouse=True)
def nothing_frozen():
    """As in a new process. The app's first triage would otherwise scan what other tests left."""
    gc.unfreeze()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Apart from pytest's numbered folders, which it lists anew for each one that it makes."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    """An empty home folder, and an environment that leads to no cluster and no proxy."""
    folder = Path(mkdtemp(dir=homes))
    for name in list(os.environ):
        steers = name.startswith(("FLEETMEDIC_", "KUBERNETES_", "XDG_")) or name == "KUBECONFIG"
        if (steers or name.lower().endswith("_proxy")) and name not in TEST_VARIABLES:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("KUBECONFIG", str(folder / ".kube" / "config"))
    for kind, path in {
        "CONFIG": ".config",
        "CACHE": ".cache",
        "DATA": ".local/share",
        "STATE": ".local/state",
    }.items():
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / path))
    return folder


@pytest.fixture(scope="session")
def kubernetes_programs():
    if missing := missing_programs():
        reason = f"needs {', '.join(missing)} in the folder that $KUBEBUILDER_ASSETS names"
        if os.environ.get("FLEETMEDIC_REQUIRE_SERVER") == "1":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)


@pytest.fixture(scope="session")
def plane_number(kubernetes_programs):
    """The shared servers by number. Each starts when it is first asked for."""
    with ExitStack() as stack:
        yield cache(lambda number: stack.enter_context(ControlPlane()))


@pytest.fixture(scope="session")
def management_plane(plane_number):
    """The shared management server as the last test left it. Most tests want `management`."""
    return plane_number(0)


@pytest.fixture(scope="session")
def downstream_plane(plane_number):
    return plane_number(1)


@pytest.fixture
def management(management_plane):
    """An empty cluster with Fleet's and Rancher's CRDs."""
    management_plane.reset()
    management_plane.install_crds([*fleet_crds(), *rancher_crds()], only=True)
    return management_plane


@pytest.fixture
def downstream(downstream_plane):
    """An empty cluster without CRDs."""
    downstream_plane.reset()
    downstream_plane.install_crds([], only=True)
    return downstream_plane


@pytest.fixture
def kubeconfig(management, downstream, tmp_path):
    """A kubeconfig with the admin contexts `management` (current) and `downstream`."""
    contexts = {"management": management.context(), "downstream": downstream.context()}
    return write_kubeconfig(tmp_path / "kubeconfig", contexts)


@pytest.fixture
def stage(plane_number, tmp_path, monkeypatch):
    """`stage(scenario, clock, seed=, roles=)` plays it on real servers, ending the last one."""
    with socket.socket() as closed, ExitStack() as stack:
        # A runbook may try an address that a scenario gives it. That ends at this port.
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{closed.getsockname()[1]}")

        def play(scenario, clock, **options):
            stack.close()
            planes = map(plane_number, count())
            played = Played(scenario, clock, planes, tmp_path / "staged-kubeconfig", **options)
            return stack.enter_context(played)

        yield play


@pytest.fixture
def simulate(monkeypatch, tmp_path_factory):
    """`simulate(name)` puts a scenario where the command line and the app expect their clusters.

    With `changes`, the YAML of a scenario, that one is based on it.
    """

    def start(name, changes=""):
        path = find_scenarios()[name]
        if changes:
            path = tmp_path_factory.mktemp("scenario") / "changed.yaml"
            path.write_text(f"format: 1\ntitle: Changed\nbased_on: {name}\n{dedent(changes)}")
        simulation = Simulation(load_scenario(path), SimulatedClock(START))

        def session(setup, *_, **__):
            journal = Journal(setup.audit_path)
            made = simulated_session(simulation, setup.catalog, journal, read_only=setup.read_only)
            # A test may rename a context.
            boxes = simulation.sandboxes
            writers = {boxes[each].endpoint.context: w for each, w in made.writers.items()}
            return replace(made, scenario="", writers=writers)

        monkeypatch.setattr(Settings, "session", session)
        return simulation

    return start
