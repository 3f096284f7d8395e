"""The product as users install it: outside the checkout, from a wheel and from a git URL."""

import fcntl
import json
import os
import pty
import select
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from runbooks.core.clock import RealClock
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness.controlplane import program

ROOT = Path(__file__).parents[2]
NEWEST = os.environ.get("FLEETMEDIC_NEWEST_PYTHON")
# Installing needs the developer's own index, proxy and cache, which the tests otherwise hide.
OUTSIDE = dict(os.environ)

pytestmark = pytest.mark.skipif(
    not NEWEST, reason="downloads packages; needs $FLEETMEDIC_NEWEST_PYTHON, which .ci/run sets"
)


def uv(*arguments, **environment):
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)]
    subprocess.run(command, env=OUTSIDE | environment, check=True, timeout=300)


def wheel(folder):
    uv("build", ROOT, "--python", sys.executable, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def first_screen(command, wanted, folder):
    """Runs it on a terminal until it shows the text, or has been silent for a minute."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=folder, env=environment, **streams) as process:
        shown = b""
        while wanted not in shown and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 65536)
        process.kill()
    os.close(ours)
    os.close(theirs)
    return shown


@pytest.mark.parametrize(
    ("source", "python"),
    [(wheel, sys.executable), (lambda _: f"git+{ROOT.as_uri()}", NEWEST)],
    ids=["wheel-on-this-python", "git-on-the-newest"],
)
def test_it_runs_the_demo_and_a_live_runbook(source, python, stage, tmp_path):
    tools = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    uv("tool", "install", "--python", python, source(tmp_path), **tools)

    demo = [tmp_path / "bin" / "fleetmedic", "demo", "gitrepo-status-shape"]
    assert b"perClusterState" in first_screen(demo, b"perClusterState", tmp_path)

    played = stage(load_scenario(find_scenarios()["gitrepo-status-shape"]), RealClock())
    run = "fleetmedic run gitrepo-status-shape --headless --approve reset-status --wait 0 -o json"
    done = subprocess.run(
        [program("kubectl"), *run.split(), "--kubeconfig", played.kubeconfig],
        env=os.environ | {"PATH": str(tmp_path / "bin")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.stdout, done.stderr
    assert [write["outcome"] for write in json.loads(done.stdout)["writes"]] == ["applied"] * 2
