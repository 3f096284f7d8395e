"""The colours of the screens. In both of our themes, all text has a contrast of 4.5:1 or more."""

import os
from typing import Any

from textual.app import App
from textual.theme import BUILTIN_THEMES, Theme

from runbooks.core.errors import UserError, suggest
from tui.settings import Settings

_ROLES = ("primary", "secondary", "warning", "error", "success", "accent")


def _theme(name: str, *, muted: str, **colours: Any) -> Theme:
    """Each colour is readable as it is, so it serves as text and as a badge's background."""
    variables = {f"text-{role}": colours[role] for role in _ROLES} | {
        "text-muted": muted,
        "text-disabled": muted,
        # The header's background on production.
        "error-darken-3": "#6e0f1e",
    }
    return Theme(f"fleetmedic-{name}", dark=name == "dark", variables=variables, **colours)


# The foreground is strong because `dim` text keeps only two thirds of it.
THEMES = {
    "dark": _theme(
        "dark",
        primary="#c3a6ff",
        secondary="#6fd0f6",
        warning="#ebc06d",
        error="#ff8fa3",
        success="#9ed67a",
        accent="#ffab70",
        foreground="#e2e6f5",
        background="#1a1b26",
        surface="#24283b",
        panel="#2c3148",
        muted="#a5abc4",
    ),
    "light": _theme(
        "light",
        primary="#5a2ca0",
        secondary="#005a9e",
        warning="#7a4a00",
        error="#a8122c",
        success="#17602a",
        accent="#943800",
        foreground="#12141c",
        background="#fcfcfd",
        surface="#eceef4",
        panel="#e2e5ee",
        muted="#535868",
    ),
}
# Textual's own two have badges and warnings that are too faint.
_ALIASES = {"textual-dark": "dark", "textual-light": "light"}


def theme_names() -> list[str]:
    """Ours, then Textual's, whose contrast is not tested."""
    return [*THEMES, *sorted(BUILTIN_THEMES.keys() - _ALIASES.keys())]


def set_theme(app: App[None], name: str, source: str = "") -> None:
    """Works on a running app too. Raises UserError, which says that the name is from `source`."""
    wanted = name.strip().lower()
    theme = THEMES.get(_ALIASES.get(wanted, wanted)) or BUILTIN_THEMES.get(wanted)
    if not theme:
        where = f" ({source})" if source else ""
        raise UserError(f"There is no theme `{name[:80]}`{where}. {suggest(wanted, theme_names())}")
    app.register_theme(theme)
    app.theme = theme.name


def choose_theme(app: App[None], settings: Settings) -> None:
    if named := os.environ.get("TEXTUAL_THEME", "").strip():
        set_theme(app, named, "from $TEXTUAL_THEME")
    elif "NO_COLOR" in os.environ:
        set_theme(app, "ansi-dark")
    else:
        set_theme(app, settings.config.theme or "dark", "from `theme` in the config file")
