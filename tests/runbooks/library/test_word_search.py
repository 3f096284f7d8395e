"""How words rank runbooks. No built-in runbook has these words."""

import pytest

from runbooks.catalog import Catalog
from runbooks.catalog.search import search

# Equal scores keep the order of the ids, so each winner comes after a runbook that it beats.
TITLES_AND_SUMMARIES = {
    "aa": ("Walrus", "Otter."),
    "bb": ("Walrus badger", "Heron."),
    "cc": ("Otter", "Badger."),
    "dd": ("Marmot", "Heron."),
}


@pytest.fixture(scope="module")
def animals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runbooks")
    for name, (title, summary) in TITLES_AND_SUMMARIES.items():
        (folder / f"{name}.yaml").write_text(
            f"format: 1\nid: {name}\ntitle: {title}\nsummary: {summary}\ntarget: pods\n"
            "detect: {where: [{field: spec.x, is: set}], evidence: X}\nsteps: [{id: a, explain: A}]"
        )
    return Catalog([folder])


@pytest.mark.parametrize(
    ("query", "ranked"),
    [
        pytest.param("otter", ["cc", "aa"], id="a title counts more than a summary"),
        pytest.param("walrus marmot", ["dd", "aa", "bb"], id="a rare word counts more"),
        pytest.param("badger walrus", ["bb", "aa", "cc"], id="two words count more than one"),
        pytest.param("the MARMOTS are in it", ["dd"], id="case, plural and filler do not count"),
        pytest.param("marmot zebra gecko", [], id="half of the words must match"),
        pytest.param("armot", [], id="the middle of a word does not match"),
    ],
)
def test_words_rank_runbooks(animals, query, ranked):
    assert [hit.entry.runbook.id for hit in search(animals, query)] == ranked
