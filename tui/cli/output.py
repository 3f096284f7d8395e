"""Plain text and JSON. Results go to standard output, progress and errors to standard error."""

import json
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import click
import msgspec

from kube.text.redaction import redact_text

MAX_WIDTH = 100

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "result": {"bold": True},
    "quiet": {"dim": True},
    "good": {"fg": "green"},
    "added": {"fg": "green"},
    "warning": {"fg": "yellow"},
    "bad": {"fg": "red"},
    "removed": {"fg": "red"},
    "command": {"fg": "cyan"},
}


def say(text: str = "", tone: str = "text", *, indent: int = 0, err: bool = False) -> None:
    """Prose is wrapped on a terminal. Commands and diffs never are, so that they can be copied."""
    text, margin = redact_text(text), " " * indent
    terminal = (sys.stderr if err else sys.stdout).isatty()
    if terminal and tone not in ("command", "added", "removed"):
        width = min(shutil.get_terminal_size().columns, MAX_WIDTH) - indent - 1
        text = "\n".join(_wrapped(line, max(width, 20)) for line in text.split("\n"))
    text = textwrap.indent(text, margin)
    if terminal and tone in _STYLES and not os.environ.get("NO_COLOR"):
        text = click.style(text, **_STYLES[tone])
    click.echo(text, err=err)


def warn(texts: Iterable[object]) -> None:
    for text in texts:
        say(f"warning: {text}", "warning", err=True)


def print_sections(lines: Iterable[tuple[str, str]]) -> None:
    for tone, text in lines:
        say(f"\n{text}" if tone == "heading" else text, tone, indent=2 * (tone != "heading"))


def print_json(value: Any) -> None:
    """ASCII only, so that no byte of it can steer a terminal."""
    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [header, *([" ".join(redact_text(str(c)).split()) for c in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _wrapped(line: str, width: int) -> str:
    hanging = " " * (len(line) - len(line.lstrip(" -")))
    return textwrap.fill(
        line, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
