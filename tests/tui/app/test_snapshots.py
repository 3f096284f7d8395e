"""The layout. After a change that is meant, run these with --snapshot-update and look at them."""

import pytest

from tests.tui.app.driving import User, demo


async def triage(user):
    await user.sees("as of")
    await user.press("space", "fleet-default/shop", "It affects")


async def run(user):
    await user.sees("as of")
    await user.press("enter")
    await user.reach_choice()


async def confirmation(user):
    await user.sees("as of")
    await user.press("enter")
    await user.reach_review()
    await user.press("a", "No, go back")


@pytest.mark.parametrize(
    ("script", "size"),
    [(triage, (80, 24)), (run, (140, 40)), (confirmation, (80, 24))],
    ids=["triage", "run", "confirmation"],
)
def test_layout(snap_compare, settings, monkeypatch, script, size):
    monkeypatch.setattr("secrets.token_hex", lambda _: "0badc0de")
    app = demo(settings, "repo-paused")
    assert snap_compare(app, terminal_size=size, run_before=lambda pilot: script(User(pilot)))
