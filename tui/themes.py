"""The colours of the screens."""

import os

from textual.app import App

from tui.settings import Settings


def choose_theme(app: App[None], settings: Settings) -> None:
    if "TEXTUAL_THEME" not in os.environ:
        app.theme = "ansi-dark" if "NO_COLOR" in os.environ else "tokyo-night"
