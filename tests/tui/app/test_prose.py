"""How sentences and logs are wrapped, and what is set off in them."""

import random

import pytest
from rich.cells import cell_len

from runbooks.report.narration import Line
from tui.widgets.prose import _rows


def set_off(text):
    rows = _rows(Line("text", text), 100, False)
    return [(row.text[start:end], kind) for row in rows for start, end, kind in row.parts]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Set spec.paused on fleet-default/shop.", ["spec.paused", "fleet-default/shop"]),
        ("Is CATTLE_SERVER_URL https://a.example?", ["CATTLE_SERVER_URL", "https://a.example"]),
        ("The apiServerURL of edge-2 is empty.", ["apiServerURL", "edge-2"]),
        ("A read-only run checks this and/or that.", []),
    ],
)
def test_names_and_fields_are_set_off(text, parts):
    assert set_off(text) == [(each, "name") for each in parts]


def test_a_log_line_is_set_off_to_its_end():
    assert set_off('Yes: level=error msg="a/b"') == [('level=error msg="a/b"', "log")]


@pytest.mark.parametrize("verbatim", [False, True])
def test_wrapping_loses_nothing_and_cuts_no_word_that_fits(verbatim):
    dice = random.Random(1)
    for _ in range(200):
        words = ["".join(dice.choices("ab/-界", k=dice.randint(1, 6))) + "c" for _ in range(30)]
        width = dice.randint(30, 60)
        rows = [row.text for row in _rows(Line("text", " ".join(words)), width, verbatim)]
        assert " ".join(rows).split() == words
        assert max(map(cell_len, rows)) <= width
