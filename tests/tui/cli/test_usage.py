"""What works without a cluster, and what bad usage says."""

import json
import os
import subprocess
import sys

import pytest

from runbooks import __version__
from tests.harness.cli import fleetmedic
from tui.cli.root import fleetmedic as root

STUCK = "agent-bootstrap-stuck"
REFUSED = 'cannot create clusterregistration on management cluster for cluster id "x": Unauthorized'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["triage"], "no kubeconfig at"),
        (["run", "agent-bootstrap-stuk", "--headless"], f"Did you mean `{STUCK}`"),
        (["run", STUCK, "--approve", "force-redeploy"], "need --headless"),
        (["run", STUCK, "--headless", "--set", "nothing"], "KEY=VALUE"),
        (["run", STUCK, "--headless", "--wait", "soon"], "not a duration"),
        (["resume", "last", "--headless"], "contains no runs yet"),
        (["list", "-o", "markdown"], "Use -o json"),
        (["list", "--runbooks", "/nowhere"], "is not a folder"),
        (["triage", "--from", "/nowhere"], "/nowhere"),
        (["triage", "--config", "/nowhere"], "cannot be read"),
        (["audit", "list", "--audit-file", __file__], "is not an audit file"),
    ],
)
def test_bad_usage_names_the_cause(arguments, message):
    done = fleetmedic(*arguments)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_options_work_before_and_after_the_command():
    assert fleetmedic("-o", "json", "list").json == fleetmedic("list", "-o", "json").json
    assert {"id", "title"} <= fleetmedic("list", "-o", "json").json[0].keys()


def test_version():
    assert fleetmedic("--version").out == fleetmedic("version").out == f"fleetmedic {__version__}\n"


def test_help_lists_every_command_whole_and_the_common_options_once():
    top, own = fleetmedic("--help").out, fleetmedic("help", "run").out
    assert [name for name in root.commands if f"\n  {name} " not in top] == []
    assert "...\n" not in top.partition("\n")[2]
    assert "--kubeconfig" in top and "--kubeconfig" not in own and "--approve" in own


@pytest.mark.parametrize(
    "line",
    [
        f"Failed to register agent: {REFUSED}",
        f"level=error msg={json.dumps(REFUSED)}",
        json.dumps({"log": json.dumps({"error": REFUSED})}),
    ],
)
def test_search_finds_the_line_in_a_pasted_log(line):
    log = f"starting\r\n\x1b[31m{line}\r\nretrying in 60s\r\n".encode("utf-16")
    best = fleetmedic("search", "-", "-o", "json", stdin=log).json[0]
    assert best["id"] == STUCK
    assert "Unauthorized" in best["line"]
    assert "\x1b" not in best["line"]


def test_search_takes_words():
    assert fleetmedic("search", "bootstrap", "tokens").out.startswith(STUCK)
    assert fleetmedic("search", "zebra", "-o", "json").json == []


def run_python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["show", STUCK]])
def test_quick_commands_import_neither_textual_nor_the_client(arguments):
    code = (
        "import atexit, sys; from tui.cli import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = run_python(code, *arguments)
    assert done.returncode == 0
    assert {"click", "textual", "kubernetes"} & set(done.stderr.split()) == {"click"}


def test_the_shell_completes_runbook_ids():
    words = {"COMP_WORDS": "fleetmedic run agent-boot", "COMP_CWORD": "2"}
    code = "from tui.cli import main; main()"
    done = run_python(code, _FLEETMEDIC_COMPLETE="bash_complete", **words)
    assert done.stdout == f"plain,{STUCK}\n"
