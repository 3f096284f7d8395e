"""The pages for authors, held to the product."""

import re
from pathlib import Path

import msgspec
import pytest

from runbooks.catalog import Catalog
from runbooks.fleet.functions import FUNCTIONS
from runbooks.fleet.installation import Installation
from runbooks.format.runbook import Runbook, SharedFile
from runbooks.language.jinja import ENVIRONMENT
from runbooks.probes.scope import Agent, Scope
from runbooks.simulation.model import ScenarioFile
from tests.docs import library_table
from tests.harness.cli import fleetmedic

DOCS = Path(__file__).parents[2] / "docs"
COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}


def text(name):
    return (DOCS / name).read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"(?ms)^```yaml\n(.*?)^```", text(name))


def words_in_code(name):
    prose = re.sub(r"(?ms)^```.*?^```", "", text(name))
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", prose))))


def keys_of(*models):
    definitions = msgspec.json.schema_components(models)[1].values()
    return {key for each in definitions for key in each["properties"]}


def test_the_references_examples_load(tmp_path):
    blocks = examples("runbook-format.md")
    for number, block in enumerate(blocks):
        (tmp_path / f"example-{number}.yaml").write_text(block)
    catalog = Catalog([tmp_path])
    assert catalog.problems == []
    assert sum(not entry.built_in for entry in catalog) == len(blocks) > 0


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("runbook-format.md", keys_of(Runbook, SharedFile)),
        ("runbook-format.md", {*ENVIRONMENT.filters, *ENVIRONMENT.tests} - COMPARISONS),
        ("runbook-format.md", {*FUNCTIONS, *Scope.NAMES, *Installation.NAMES, *Agent.NAMES}),
        ("scenario-format.md", keys_of(ScenarioFile)),
    ],
    ids=["keys", "filters", "functions and names", "scenario keys"],
)
def test_the_reference_names_everything(page, names):
    public = {name for name in names if not name.startswith("_")}
    assert public - words_in_code(page) == set()


def test_the_worked_example_passes():
    assert fleetmedic("lint", "--strict", DOCS / "examples").code == 0
    assert fleetmedic("test", DOCS / "examples").out == "3 scenarios: 3 passed, 0 failed.\n"


def test_following_the_guide_gives_the_worked_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = fleetmedic("new", "certificate-stuck", "--runbooks", "team", "-o", "json").json["files"]
    guide, written = text("writing-runbooks.md"), {}
    for named, block in re.findall(r"(?ms)In `(team/\S+)`|^```yaml\n(.*?)^```", guide):
        if named:
            blocks = written[named] = []
        else:
            blocks.append(block)
    assert written.keys() == set(made)
    for name, blocks in written.items():
        kept = (DOCS / name.replace("team", "examples", 1)).read_text()
        assert "".join(blocks).split() == kept.split()
        Path(name).write_text("".join(blocks))
    assert (fleetmedic("lint", "team").code, fleetmedic("test", "team").code) == (0, 0)

    runbook = Path("team/certificate-stuck.yaml")
    runbook.write_text(runbook.read_text().replace("{kind: ClusterIssuer", "{kind: Clusterissuer"))
    assert re.search(r"```text\n(FAIL[^`]*)```", guide)[1] in fleetmedic("test", "team").out


def test_the_table_of_runbooks_is_current():
    advice = "Run `python -m tests.docs.library_table`."
    assert library_table.PAGE.read_text(encoding="utf-8") == library_table.page(), advice
