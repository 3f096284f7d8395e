"""Each piece of text on a screen is readable against what is behind it."""

from dataclasses import replace
from typing import get_args

import pytest

from runbooks.core.config import Flags
from runbooks.core.errors import UserError
from runbooks.report.narration import Line, Tone
from tests.tui.app.driving import demo, drive
from tui.app import Fleetmedic
from tui.dialogs import Ask, Menu
from tui.sessions import DemoSessions
from tui.settings import Settings
from tui.themes import THEMES, set_theme
from tui.widgets.table import Item

SENTENCE = 'spec.paused of fleet-default/shop: level=error msg="no"'


def luminance(colour):
    channels = (each / 255 for each in colour.get_truecolor())
    linear = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in channels)
    return sum(x * weight for x, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


def faint(app):
    """Borders and scroll bars are not text."""
    found, texts = {}, 0
    for strip in app.screen._compositor.render_strips():
        for text, style, _ in strip:
            if any(not (x.isspace() or "─" <= x <= "▟") for x in text):
                assert not style.dim, "The colour that reaches the terminal would be unknown."
                darker, lighter = sorted(map(luminance, (style.color, style.bgcolor)))
                texts += 1
                if (ratio := (lighter + 0.05) / (darker + 0.05)) < 4.5:
                    found[text] = round(ratio, 2)
    assert texts > 10
    return found


def test_all_text_has_a_contrast_of_4_5_in_both_themes(settings):
    app = demo(settings, "repo-paused")

    async def check(user, *texts):
        for name, theme in THEMES.items():
            set_theme(app, name)
            await user.until(lambda x=theme.background: app.styles.background.hex == x.upper())
            await user.sees(*texts)
            assert (name, faint(app)) == (name, {})

    async def script(user):
        await user.sees("as of")
        await check(user, "SIMULATED")
        app.header = replace(app.header, simulated=False)
        app.screen.complain("It failed.")
        app.push_screen(Ask("Tones", [Line(tone, SENTENCE) for tone in get_args(Tone)]))
        await check(user, "LIVE", "It failed.", "level=error")
        await user.press("escape")
        app.header = replace(app.header, read_only=True, production=True)
        tones = [tone for tone in get_args(Tone) if tone not in ("added", "removed")]
        app.push_screen(Menu("Tones", [Item(x, (x, "cell"), tone=x) for x in tones]))
        for name in THEMES:
            set_theme(app, name)
            for tone in tones:
                await user.sees(f"> {tone}", "PRODUCTION")
                assert (name, faint(app)) == (name, {})
                app.screen.action_move(1)
            app.screen.action_move(-len(tones))
        await user.press("escape enter")
        await user.reach_review()
        await user.press("escape")
        await check(user, "enter review", "$ kubectl")

    drive(app, script, size=(150, 36))


def app_with(tmp_path, config):
    (path := tmp_path / "config.yaml").write_text(config)
    return Fleetmedic(DemoSessions(Settings(Flags(config=path))))


@pytest.mark.parametrize(
    ("config", "variable", "theme"),
    [
        ("", "", "fleetmedic-dark"),
        ("theme: Light", "", "fleetmedic-light"),
        ("theme: nord", "", "nord"),
        ("theme: dark", "light", "fleetmedic-light"),
        ("", "textual-light", "fleetmedic-light"),
    ],
)
def test_the_variable_beats_the_config_file(tmp_path, monkeypatch, config, variable, theme):
    monkeypatch.setenv("TEXTUAL_THEME", variable)
    assert app_with(tmp_path, config).theme == theme


def test_an_unknown_theme_is_named_with_its_source(tmp_path, monkeypatch):
    with pytest.raises(UserError, match=r"`ligth` .*config file.*Did you mean `light`"):
        app_with(tmp_path, "theme: ligth")
    monkeypatch.setenv("TEXTUAL_THEME", "zzz")
    with pytest.raises(UserError, match=r"TEXTUAL_THEME.*Choose from: .*dark.*light"):
        app_with(tmp_path, "")
