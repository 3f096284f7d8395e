"""The pages for authors, held to the product."""

import re
from pathlib import Path

import msgspec
import pytest

from runbooks.catalog import Catalog
from runbooks.fleet.functions import FUNCTIONS
from runbooks.fleet.installation import Installation
from runbooks.format.extension import Extension
from runbooks.format.risks import RiskFile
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


def sections(name):
    """By heading, with their subsections and without their examples."""
    prose = re.sub(r"(?ms)^```.*?^```", "", text(name))
    return dict(re.findall(r"(?ms)^## ([^\n]+)(.*?)(?=^## |\Z)", prose))


def words_in_code(prose):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", prose))))


def table(header):
    """From the first name of each code span in a row's first cell, to the rest of that row."""
    rows = re.search(rf"(?m)^\| {header} \|.*\n.*\n((?:\|.*\n)+)", text("runbook-format.md"))[1]
    cells = re.findall(r"(?m)^\|(.*?)\|(.*)", rows)
    return {name: rest for first, rest in cells for name in re.findall(r"`(\w+)[^`]*`", first)}


def keys_by_model(*models):
    definitions = msgspec.json.schema_components(models)[1]
    return {
        name: {key for key in each["properties"] if not key.startswith("_")}
        for name, each in definitions.items()
    }


def test_the_references_examples_load(tmp_path):
    blocks = examples("runbook-format.md")
    for number, block in enumerate(blocks):
        (tmp_path / f"example-{number}.yaml").write_text(block)
    catalog = Catalog([tmp_path])
    assert catalog.problems == []
    assert sum(not entry.built_in for entry in catalog) == len(blocks) > 0


@pytest.mark.parametrize(
    ("page", "models"),
    [
        ("runbook-format.md", [Runbook, Extension, SharedFile, RiskFile]),
        ("scenario-format.md", [ScenarioFile]),
    ],
)
def test_the_keys_of_a_mapping_are_explained_in_one_section(page, models):
    named = [words_in_code(each) for each in sections(page).values()]
    by_model = keys_by_model(*models)
    if "AddedStep" in by_model:
        by_model["AddedStep"] -= by_model["Step"]
    missing = {
        model: min((keys - words for words in named), key=len) for model, keys in by_model.items()
    }
    assert {model: keys for model, keys in missing.items() if keys} == {}


def test_the_table_of_top_level_keys_is_exact():
    assert table("Key").keys() == keys_by_model(Runbook)["Runbook"]


def test_the_table_of_functions_is_exact():
    assert table("`call`").keys() == FUNCTIONS.keys()


def test_the_filters_and_tests_are_listed_exactly():
    listed = re.search(r"From Jinja:(.*)Tests:(.*)", text("runbook-format.md"))
    filters, tests = (set(re.findall(r"`(\w+)[^`]*`", part)) for part in listed.groups())
    assert {*table("Filter"), *filters} == {x for x in ENVIRONMENT.filters if x[0] != "_"}
    assert tests == ENVIRONMENT.tests.keys() - COMPARISONS


def test_the_table_of_names_is_exact():
    names = table("Name")
    assert names.keys() == Scope.NAMES
    assert words_in_code(names["fleet"]) == Installation.NAMES
    assert words_in_code(names["agent"]) == Agent.NAMES


def test_the_worked_example_passes():
    assert fleetmedic("lint", "--strict", DOCS / "examples").code == 0
    assert fleetmedic("test", DOCS / "examples").out == "5 scenarios: 5 passed, 0 failed.\n"


def test_following_the_guide_gives_the_worked_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = fleetmedic("new", "certificate-stuck", "--runbooks", "team", "-o", "json").json["files"]
    guide, written = text("writing-runbooks.md"), {}
    for named, block in re.findall(r"(?ms)In `(team/\S+)`|^```yaml\n(.*?)^```", guide):
        if named:
            blocks = written[named] = []
        else:
            blocks.append(block)
    assert written.keys() > set(made)
    for name, blocks in written.items():
        kept = (DOCS / name.replace("team", "examples", 1)).read_text()
        assert "".join(blocks).split() == kept.split()
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(blocks))
    assert (fleetmedic("lint", "team").code, fleetmedic("test", "team").code) == (0, 0)

    runbook = Path("team/certificate-stuck.yaml")
    runbook.write_text(runbook.read_text().replace("{kind: ClusterIssuer", "{kind: Clusterissuer"))
    assert re.search(r"```text\n(FAIL[^`]*)```", guide)[1] in fleetmedic("test", "team").out


def test_the_table_of_runbooks_is_current():
    advice = "Run `python -m tests.docs.library_table`."
    assert library_table.PAGE.read_text(encoding="utf-8") == library_table.page(), advice
