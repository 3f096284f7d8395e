"""What `learn` writes goes into a team's repository, so no planted secret may be in it."""

import pytest

from tests.harness.cli import fleetmedic
from tests.harness.sampling import scenario_names
from tests.safety.canaries import leaks, plant
from tests.safety.outputs import run_words


@pytest.mark.sampled(one_in=12)
@pytest.mark.parametrize("incident", scenario_names())
def test_no_learned_file_holds_a_canary(simulate, incident, tmp_path):
    expect, texts = plant(simulate(incident)).scenario.expect, []
    sources = [("--target", each.target) for each in expect.findings[:1]]
    for expected in expect.runs[:1]:
        fleetmedic(*run_words(expected), "--read-only")
        sources.append(("--run", "last"))
    for number, source in enumerate(sources):
        folder = tmp_path / f"team-{number}"
        done = fleetmedic("learn", "ours", *source, "--cause", "Ours.", "--runbooks", folder)
        files = [path.read_text() for path in folder.rglob("*.yaml")]
        assert bool(files) == (done.code == 0)
        texts += [done.out, done.err, *files]
    assert not leaks("\n".join(texts))
