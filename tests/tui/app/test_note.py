"""The note on the screen: rendered, copied as Markdown, and open to remarks afterwards."""

from runbooks.report.narration import Line
from tests.tui.app.driving import demo, drive
from tui.rendered import rendered


def test_a_finished_run_gets_a_ticket_and_its_note_is_rendered_and_copied(settings):
    async def script(user):
        await user.press("", "2 findings")
        await user.press("enter", "Diagnosis")
        await user.press("escape")
        await user.until(lambda: user.run.ended)
        await user.press("4", "stopped", "m remark")
        await user.press("m", "severity:")
        user.paste("ticket: [b]INC-7")
        await user.press("enter", "Ticket: [b]INC-7")
        await user.press("e", "(simulated)", "State at", "Cause:", "[b]INC-7")
        assert "**" not in user.text and "\\" not in user.text
        await user.press("c", "clipboard")
        assert user.app.clipboard.startswith("# ") and "**Cause:**" in user.app.clipboard
        await user.press("n", ", short", "To do:")
        await user.press("c")
        assert len(user.app.clipboard.splitlines()) <= 10 and "**" not in user.app.clipboard

    drive(demo(settings, "repo-paused"), script)


def test_markdown_becomes_lines_with_tones():
    source = "# A\n\n- **b:** `c`\n  - <https://d.example>\n\n```diff\n- e\n+ f\n```\n\n> <i>g\n"
    assert [each for each in rendered(source) if each.text] == [
        Line("heading", "A"),
        Line("text", "- b: c"),
        Line("text", "  - https://d.example"),
        Line("removed", "- e"),
        Line("added", "+ f"),
        Line("warning", "<i>g"),
    ]
