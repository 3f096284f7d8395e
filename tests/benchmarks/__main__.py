"""Loads the servers, checks triage's answers, measures, and prints a Markdown table."""

import json
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from tests.benchmarks import console
from tests.benchmarks.history import write_history
from tests.benchmarks.measuring import FLEETMEDIC, HERE, Runner
from tests.benchmarks.servers import serving
from tests.benchmarks.tables import tables
from tests.harness.controlplane import missing_programs, program

# Each one's clusters and faults, and the only runbook that triage should name.
INSTALLATIONS = {
    "triage": (1000, {}, None),
    "triage, 100 clusters": (100, {}, None),
    "triage, every agent silent": (1000, {"silent": True}, "cluster-offline"),
    "triage, 1 bundle rejected on every cluster": (1000, {"rejected": 1}, "manifest-rejected"),
    "triage, 9 bundles rejected on every cluster": (1000, {"rejected": 9}, "manifest-rejected"),
}
KINDS = "clusters.fleet.cattle.io,gitrepos,bundles,bundledeployments"
FLEET = Path(os.environ.get("FLEET_BINARIES", ""), "v0.16.1", "fleet").resolve()
RUNS = 5000


def check_answer(runner, name, server):
    clusters, faults, runbook = INSTALLATIONS[name]
    done = runner.output([FLEETMEDIC, "triage", "-o", "json"], server)
    assert done.returncode == bool(runbook), f"{name}: {done.stderr} {done.stdout[:2000]}"
    report = json.loads(done.stdout)
    found = [finding["runbook"] for finding in report["findings"]]
    expected = [runbook] * clusters * sum(faults.values())
    assert found == expected, f"{name}: {len(found)} findings of {set(found)}"
    assert all(each["downstream"] for each in report["unchecked"]), report["unchecked"]


def measure_triage(runner, servers):
    for name, server in servers.items():
        runner.measure(name, [FLEETMEDIC, "triage"], server, bool(INSTALLATIONS[name][2]))
    runner.measure("`trace` of one GitRepo", [FLEETMEDIC, "trace", "app-000"], servers["triage"])


def measure_others(runner, server):
    plane, token, variant = (
        server.plane,
        runner.home / "token",
        [sys.executable, HERE / "variants.py"],
    )
    token.write_text(plane.tokens["admin"])
    server.keep_alive()  # On a busy machine the round is minutes old by now.
    runner.measure("floor", [*variant, "floor", plane.server, plane.ca_file, token], server)
    runner.measure("triage without the cache", [*variant, "uncached"], server)
    runner.measure("kubectl", [program("kubectl"), "get", "-A", "-o", "json", KINDS], server)
    if FLEET.is_file():
        runner.measure("fleet monitor", [FLEET, "monitor", "-n", "fleet-default"], server)


def measure_screens(runner, servers):
    with runner.terminal([FLEETMEDIC], servers["triage"]) as screen:
        runner.figures.add("first frame", wall=screen.sees("Context admin"))
    if k9s := program("k9s"):
        with runner.terminal([k9s, "--splashless"], servers["triage"]) as screen:
            runner.figures.add("first frame of k9s", wall=screen.sees("Context: admin"))
    for name, server in servers.items():
        if INSTALLATIONS[name][2]:
            with runner.terminal([FLEETMEDIC], server) as screen:
                screen.sees("Triage")
                delays = screen.echoes_until("as of")
            runner.figures.add(name, slowest_key=max(delays))


def measure_commands(runner):
    for words in ("--help", "list", "show cluster-offline"):
        runner.measure(f"`{words}`", [FLEETMEDIC, *words.split()])


def measure_history(runner, server):
    years, new = runner.home / "years.jsonl", runner.home / "new.jsonl"
    run = ["run", "cluster-offline", "--headless", "--target", "fleet-default/cluster-0000"]
    new.unlink(missing_ok=True)
    runner.measure("a run, new audit file", [FLEETMEDIC, *run, "--audit-file", new], server)
    runner.measure("a run, after 5,000", [FLEETMEDIC, *run, "--audit-file", years], server)
    for words in ("audit list", "audit show last"):
        name = f"`{words}`, 5,000 runs"
        runner.measure(name, [FLEETMEDIC, *words.split(), "--audit-file", years])
    with runner.terminal([FLEETMEDIC, "--audit-file", years], server) as screen:
        screen.sees("as of")
        screen.press("4")
        runner.figures.add("History screen", wall=screen.sees("cluster-offline"))


def measure_everything(runner, stack, rounds):
    write_history(runner.home / "years.jsonl", RUNS)
    servers = {}
    for name, (clusters, faults, _) in INSTALLATIONS.items():
        click.echo(f"Loading and checking: {name}", err=True)
        servers[name] = stack.enter_context(serving(clusters, **faults))
        servers[name].keep_alive()
        check_answer(runner, name, servers[name])
    with runner.terminal([FLEETMEDIC], servers["triage, 100 clusters"]) as screen:
        screen.sees("as of")  # This compiles the TUI's bytecode.
    for number in range(rounds):
        click.echo(f"Round {number + 1} of {rounds}", err=True)
        for server in servers.values():
            server.keep_alive()
        measure_triage(runner, servers)
        measure_screens(runner, servers)
        measure_commands(runner)
        measure_history(runner, servers["triage, 100 clusters"])
        measure_others(runner, servers["triage"])
    servers["triage, 100 clusters"].keep_alive()
    console.measure_dead_contexts(runner, servers["triage, 100 clusters"])


def measure_console(runner, server, minutes):
    server.keep_alive()
    with runner.terminal([FLEETMEDIC], server) as screen:
        screen.sees("as of")
    console.measure_quiet(runner, server)
    console.measure_changes(runner, server)
    console.measure_memory(runner, server, minutes)


def measure_growth(runner, rounds, most):
    for clusters in (1000, most):
        with serving(clusters) as server:
            for _ in range(rounds):
                server.keep_alive()
                command = [FLEETMEDIC, "triage", "--request-timeout", "2m"]
                runner.measure(f"triage, {clusters:,} clusters", command, server)


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(["commands", "console", "growth"]), default="commands")
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--minutes", default=60, show_default=True, help="Of changes, for `console`.")
@click.option("--clusters", default=10_000, show_default=True, help="For `growth`.")
def main(part, rounds, minutes, clusters):
    if missing := missing_programs():
        raise click.ClickException(f"$KUBEBUILDER_ASSETS lacks {missing}. Run `make servers`.")
    with ExitStack() as stack:
        runner = Runner(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        if part == "console":
            measure_console(runner, stack.enter_context(serving(1000)), minutes)
        elif part == "growth":
            measure_growth(runner, rounds, clusters)
        else:
            measure_everything(runner, stack, rounds)
    click.echo(tables(runner.figures))


if __name__ == "__main__":
    main()
