"""The time, when this computer's clock and the server's differ."""

import json
import random
import re
from datetime import UTC, datetime, timedelta
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from kube.live.exchange import Reply
from runbooks.core.clock import SimulatedClock, parse_time
from runbooks.core.config import Flags
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness import proxy as faults
from tests.harness.cli import fleetmedic
from tests.tui.app.driving import drive
from tui.app import Fleetmedic
from tui.sessions import RealSessions
from tui.settings import Settings

HOUR = 3600


def dated(text):
    """Answer with `text()` as the Date."""

    def redate(call):
        headers = [each for each in call.answer.headers if each[0] != "Date"]
        call.answer.headers = [*headers, ("Date", text())]

    return faults.after(redate)


@pytest.fixture
def skewed(stage, monkeypatch):
    """A scenario on a cluster whose clock this computer's is so many seconds ahead of."""

    def play(name, seconds):
        clock = SimulatedClock(datetime.now(UTC) - timedelta(seconds=seconds))
        played = stage(load_scenario(find_scenarios()[name]), clock)

        def server_date():
            return formatdate(datetime.now(UTC).timestamp() - seconds, usegmt=True)

        played.proxies["management"].on(dated(server_date))
        monkeypatch.setenv("KUBECONFIG", str(played.kubeconfig))
        return played

    return play


def test_a_clock_that_is_ahead_raises_no_alarm_and_is_named(skewed):
    skewed("healthy", 2 * HOUR + 30)
    report = fleetmedic("triage", "-o", "json").json
    assert report["findings"] == []
    assert report["clock_skew_seconds"] == pytest.approx(2 * HOUR + 30, abs=20)
    for form in ("table", "markdown"):
        assert re.search(
            r"clock is 2h\w* ahead of the server", fleetmedic("triage", "-o", form).out
        )


def test_a_clock_that_is_behind_hides_nothing_and_is_on_the_record(skewed, tmp_path):
    played, audit = skewed("cluster-offline", -240 * HOUR), tmp_path / "audit.jsonl"
    assert fleetmedic("run", "cluster-offline", "--headless", "--audit-file", audit).code == 1
    first = json.loads(audit.read_text().splitlines()[0])
    assert first["event"]["cluster"]["clock_skew"] == pytest.approx(-240 * HOUR, abs=20)
    taken = fleetmedic("snapshot", tmp_path / "fleet.json", "-o", "json").json
    for time in (first["time"], taken["captured_at"]):
        assert abs(parse_time(time) - played.clock.now()) < timedelta(minutes=10)


def test_a_fix_is_verified_by_the_servers_clock(skewed, monkeypatch):
    """This verification wants a registration from after the fix."""
    cluster = skewed("agent-bootstrap-stuck", 2 * HOUR).clock
    laptop = SimpleNamespace(now=lambda: cluster.now() + timedelta(hours=2), sleep=cluster.sleep)
    monkeypatch.setattr("runbooks.engine.connect.RealClock", lambda: laptop)
    done = fleetmedic(
        *("run", "agent-bootstrap-stuck", "--headless", "--all-contexts"),
        *("--approve", "force-redeploy"),
    )
    assert (done.code, "Outcome: resolved" in done.out) == (0, True), done.out + done.err


def test_the_triage_screen_warns_of_the_clock(skewed):
    skewed("healthy", -HOUR - 30)

    async def script(user):
        await user.sees("as of", "! warning")
        await user.press("slash w a r n enter", "clock is 1h", "behind the server's")

    drive(Fleetmedic(RealSessions(Settings(Flags()))), script)


@pytest.mark.parametrize("date", ["", "soon", "Thu, 01 Jan 1970 00:00:09 GMT", "1 Jan 99999 1:1"])
def test_without_a_usable_date_the_local_clock_counts(proxy, reach, date):
    proxy.on(dated(lambda: date))
    connection = reach(proxy.context())
    connection.reader.version()
    assert (connection.clock_offset(), len(proxy.calls)) == (0, 1)


class World:
    """True time, a laptop that is `ahead` of it, and a server that answers by it."""

    def __init__(self, monkeypatch, ahead):
        from kube.live import server_time

        self.true, self.ahead = 1.9e9 + 0.37, ahead
        clocks = SimpleNamespace(time=lambda: self.true + self.ahead)
        clocks.clock_gettime = lambda _: self.true - 1e9
        monkeypatch.setattr(server_time, "time", clocks)
        self.time = server_time.ServerTime()

    def ask(self, took=0.1, server_ahead=0.0, status=200):
        def send(_):
            self.true += took / 2
            date = formatdate(self.true + server_ahead, usegmt=True)
            self.true += took / 2
            return Reply(status, {"Date": date}, bytearray())

        self.time.watching(send)(1)

    @property
    def now(self):
        return self.true + self.ahead + self.time.offset()


@pytest.mark.parametrize("ahead", [0, -0.5, 3, -HOUR, HOUR])
def test_time_neither_runs_back_nor_passes_the_servers(monkeypatch, ahead):
    world, chance, times = World(monkeypatch, ahead), random.Random(9), []
    for _ in range(300):
        world.ask(took=chance.choice([0.01, 0.2, 0.7]))
        assert world.true - 1.5 < world.now <= world.true + 1e-3
        times.append(world.now)
    assert times == sorted(times)
    assert world.now == pytest.approx(world.true, abs=0.1)


def test_servers_that_differ_a_little_do_not_move_time_back(monkeypatch):
    world, times = World(monkeypatch, HOUR), []
    for turn in range(20):
        world.ask(server_ahead=turn % 2 * 3)
        times.append(world.now)
    assert times == sorted(times)


def test_setting_the_local_clock_or_a_gateways_error_moves_nothing(monkeypatch):
    world = World(monkeypatch, HOUR)
    world.ask()
    before, world.ahead = world.now, 0
    world.ask(took=0, server_ahead=HOUR, status=502)
    assert world.now == pytest.approx(before, abs=1e-3)
