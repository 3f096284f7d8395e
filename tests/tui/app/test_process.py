"""The app as a process on a terminal: signals, a closed terminal, logins, colour and crashes."""

import os
import re
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest
import yaml

from runbooks.core.clock import RealClock
from runbooks.journal.history import load_run
from tests.harness.proxy import before
from tests.kube.live.plugins import VERSION, plugin
from tests.tui.app.conftest import LIBRARY
from tests.tui.app.driving import PATIENCE, drive
from tui import locations
from tui.app import Fleetmedic
from tui.sessions import RealSessions, scenario_named

ESCAPES = re.compile(r"\x1b\[[0-9;?<>$]*[a-zA-Z]")
DOWN, ENTER, CTRL_C = "j", "\r", "\x03"


class Terminal:
    def __init__(self, *arguments, prelude="", **environment):
        self.fd, theirs = os.openpty()
        code = f"import os; os.login_tty(os.dup(0))\n{prelude}\nfrom tui.cli import main; main()"
        self.process = subprocess.Popen(
            [sys.executable, "-c", code, "--runbooks", LIBRARY, *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ
            | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
            | environment,
        )
        os.close(theirs)
        self.raw, self._seen = b"", 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.close()

    def close(self):
        if self.fd:
            os.close(self.fd)
            self.fd = None

    @property
    def text(self):
        return ESCAPES.sub("", self.raw.decode(errors="replace"))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text[-3000:]
            if select.select([self.fd] if self.fd else [], [], [], 0.05)[0]:
                with suppress(OSError):
                    self.raw += os.read(self.fd, 65536)

    def sees(self, text, then=""):
        """Since the last keys, which `then` follow."""
        self.until(lambda: text in self.text[self._seen :])
        if then:
            self._seen = len(self.text)
            os.write(self.fd, then.encode())

    def ends(self):
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode


@pytest.fixture
def played(stage, settings):
    return stage(scenario_named(settings, "repo-paused"), RealClock())


@pytest.mark.parametrize(("ending", "code"), [("ctrl-c", 1), ("closed", 129), ("terminated", 143)])
def test_a_write_in_flight_is_recorded_and_the_next_is_not_sent(played, ending, code):
    arrived, release = threading.Event(), threading.Event()
    hold = before(lambda *_: (arrived.set(), release.wait(PATIENCE)))
    played.proxies["management"].on(hold, writes=True)
    arguments = ["--kubeconfig", played.kubeconfig, "run", "repo-paused", "--set", "ticket=7"]
    with Terminal(*arguments) as terminal:
        for text, keys in [
            ("Next: Does", ENTER),
            ("Next: Name", ENTER),
            ("enter choose", ENTER),
            ("enter review", ENTER),
            ("not applied yet", "a"),
            ("No, go back", DOWN),
            ("> Yes", ENTER),
        ]:
            terminal.sees(text, then=keys)
        terminal.until(arrived.is_set)
        if ending == "ctrl-c":
            terminal.sees("", then=CTRL_C)
            terminal.sees("A change is being sent")
        elif ending == "terminated":
            terminal.process.send_signal(signal.SIGTERM)
            terminal.sees("Waiting to record the result of a change")
        else:
            terminal.close()
            with pytest.raises(subprocess.TimeoutExpired):
                terminal.process.wait(0.5)
        release.set()
        assert terminal.ends() == code
    run = load_run(locations.audit_file(), "last")
    assert [write.outcome for write in run.writes.values()] == ["applied"]
    assert run.ended and run.can_resume


def test_a_login_command_gets_the_terminal_and_gives_it_back(played, tmp_path):
    config = yaml.safe_load(played.kubeconfig.read_text())
    user = config["users"][0]["user"]
    answer = f'{{"apiVersion":"{VERSION}","kind":"ExecCredential","status":{{"token":"%s"}}}}'
    script = f"echo 'Your code?' >&2; read -r code; printf '{answer}' \"$code\""
    token, user["exec"] = user.pop("token"), plugin(tmp_path, script, "Always")
    played.kubeconfig.write_text(yaml.safe_dump(config))
    with Terminal("--kubeconfig", played.kubeconfig) as terminal:
        terminal.sees("Your code?", then=f"{token}\n")
        terminal.sees("as of", then="q")
        assert terminal.ends() == 0
        assert "User alice" in terminal.text


def test_production_is_marked_and_asks_for_the_name(played, make_settings, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("contexts: {management: {production: true}, edge-1: {read_only: true}}")
    settings = make_settings(kubeconfig=str(played.kubeconfig), config=config)
    before = played.kubeconfig.read_bytes()

    async def script(user):
        await user.sees("PRODUCTION", "LIVE", "User alice", "as of", "2 findings")
        await user.press("enter")
        await user.reach_review()
        await user.press("a", "PRODUCTION", "To confirm, type: all 2")
        await user.press("escape escape escape x", "current, PRODUCTION")
        await user.press("e d g e - 1 enter", "Context edge-1", "READ-ONLY", "DOWNSTREAM")
        assert "PRODUCTION" not in user.text
        await user.press("x", "Switch to context")
        await user.press("m a n enter", "Context management", "READ-ONLY", "2 findings")

    drive(Fleetmedic(RealSessions(settings)), script)
    assert played.kubeconfig.read_bytes() == before


def test_a_crash_shows_no_traceback_and_no_variable():
    prelude = (
        "from tui.screens.console.triage import TriageScreen\n"
        "def fail(self, token=os.environ['CANARY']): raise ValueError(token)\n"
        "TriageScreen.action_expand = fail"
    )
    with Terminal("demo", "repo-paused", prelude=prelude, CANARY="canary-7f3a") as terminal:
        terminal.sees("space expand", then=" ")
        terminal.sees("a bug (ValueError)")
        assert terminal.ends() == 2
    report = locations.crash_report().read_text()
    assert "in fail" in report
    assert not re.search("canary|Traceback", terminal.text + report)


def test_no_color_sends_no_colour():
    with Terminal("demo", "repo-paused", NO_COLOR="1") as terminal:
        terminal.sees("space expand", then=ENTER)
        terminal.sees("enter next", then=CTRL_C)
        terminal.sees("It was simulated")
    codes = {
        code for each in re.findall(rb"\x1b\[([\d;]+)m", terminal.raw) for code in each.split(b";")
    }
    assert {int(code) for code in codes} <= {0, 1, 2, 4, 7, 39, 49}


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "fleetmedic triage"),
        (["run", "cluster-offline"], "--headless"),
        (["demo", "helthy"], "Did you mean `healthy`"),
    ],
)
def test_without_a_terminal_it_says_what_to_use(arguments, advice):
    done = subprocess.run([sys.executable, "-m", "tui", *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert advice in done.stderr


def test_the_first_frame_needs_neither_the_client_nor_the_engine():
    code = "import sys, tui.cli.launch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"kubernetes", "urllib3", "jinja2", "runbooks.engine"} & set(loaded)
