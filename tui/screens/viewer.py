"""Shows objects, logs or a note, to read, filter, copy and save."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from textual.content import Content
from textual.widget import Widget

from runbooks.core.wording import count
from runbooks.probes.readings import Reading
from runbooks.report.narration import Line, Tone
from tui.dialogs import Ask
from tui.header import Header
from tui.keys import key
from tui.screens.listing import Filtered
from tui.screens.page import Page
from tui.widgets.prose import Prose
from tui.widgets.table import Item
from tui.widgets.toned import printable

_SUFFIXES = {"yaml": ".yaml", "log": ".log", "note": ".md"}
_TONES: dict[str, list[tuple[re.Pattern[str], Tone]]] = {
    "yaml": [(re.compile(r"^[ -]*[\w./-]+:( |$)"), "command"), (re.compile("^(#|---)"), "quiet")],
    "log": [
        (re.compile(r'(?i)level"?[=:]"?(error|fatal)|\bpanic\b|\b(?-i:ERROR|E\d{4})\b'), "bad"),
        (re.compile(r'(?i)level"?[=:]"?warn|\b(?-i:WARN\w*|W\d{4})\b'), "warning"),
    ],
}


@dataclass(frozen=True)
class Note:
    """Markdown, which is shown rendered, and is copied and saved as it is written.

    Like a Reading, its `text` is redacted, and may be slow.
    """

    title: str
    command: str
    source: str | Callable[[], str]
    kind: str = "note"

    @property
    def text(self) -> str:
        return self.source if isinstance(self.source, str) else self.source()


class ViewerScreen(Filtered):
    ABOUT = (
        "This is the data as it was when it was read. Secrets are redacted on the screen, in"
        " copies and in saved files."
    )
    AUTO_FOCUS = "Prose"
    BINDINGS = [
        key("n,right", "turn(1)", "next", "Show the next object, log or form of the note"),
        key("p,left", "turn(-1)", "previous", "Show the previous object or log", show=False),
        key("o", "choose", "list", "Choose from a list of everything that was read"),
        key("slash", "filter", "filter", "Show only the lines that contain this text"),
        key("c", "copy", "copy", "Copy the whole text"),
        key("C", "copy_command", "copy command", "Copy the command that prints it", show=False),
        key("ctrl+s", "save", "save", "Save the text to a new file"),
    ]

    def __init__(self, documents: Sequence[Reading | Note], header: Header) -> None:
        self._documents, self._index, self._text = documents, 0, ""
        self._rendered: list[Line] | None = None
        self.prose = Prose(id="document", verbatim=documents[0].kind != "note")
        super().__init__("", self.prose, header=header)

    def body(self) -> Iterable[Widget]:
        return self.field, self.prose

    def on_mount(self) -> None:
        self._open(0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("turn", "choose") or len(self._documents) > 1

    def on_input_changed(self) -> None:
        self._show(self._text, self._rendered)

    def action_turn(self, by: int) -> None:
        self._open((self._index + by) % len(self._documents))

    async def action_choose(self) -> None:
        items = [Item(str(i), (each.title,), i) for i, each in enumerate(self._documents)]
        await self.pick("Show", items, self._open)

    def action_copy(self) -> None:
        self.copy(self._text)

    def action_copy_command(self) -> None:
        self.copy(self._document.command)

    async def action_save(self) -> None:
        stem = re.sub(r"[^\w.]+", "-", self._document.title.lower()).strip("-.")[:80]
        lines = [Line("text", f"Name a new file, relative to {Path.cwd()}:")]
        ask = Ask("Save", lines, stem + _SUFFIXES[self._document.kind])
        await self.app.push_screen(ask, lambda name: self._save(name) if name else None)

    @property
    def _document(self) -> Reading | Note:
        return self._documents[self._index]

    def _open(self, index: int) -> None:
        self._index, self._text, total = index, "", len(self._documents)
        document = self._document
        self.title_bar.title = document.title
        self.title_bar.note = f"{index + 1} of {total}" if total > 1 else ""
        self.prose.border_title = Content(printable(document.command))
        self.prose.show([])
        self._rendered = None
        self.in_background("text", lambda: _read(document), lambda read: self._show(*read))

    def _show(
        self, text: str, rendered: list[Line] | None = None, *, in_place: bool = False
    ) -> None:
        self._text, self._rendered = text, rendered
        kind, wanted = self._document.kind, self.field.value.lower()
        rows = rendered or [Line(_tone(row, kind), row) for row in text.splitlines()]
        lines = [row for row in rows if wanted in row.text.lower()]
        nothing = f"No match in {count(rows, 'line')}." if wanted else "It is empty."
        lines = lines or [Line("quiet", nothing)]
        if in_place and kind != "log":
            self.prose.update(lines)
        else:
            self.prose.show(lines, top=len(lines) if kind == "log" else 0)

    def _save(self, name: str) -> None:
        try:
            path = Path(name).expanduser().absolute()
            with path.open("x", encoding="utf-8") as file:
                file.write(self._text)
        except (OSError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or "there is no such home folder"
            self.complain(f"{name} was not saved: {cause}. Choose another name.")
        else:
            self.tell(f"Saved {path}")


def view_readings(page: Page, readings: Iterable[Reading], kind: str) -> None:
    if wanted := [each for each in readings if each.kind == kind]:
        page.app.push_screen(ViewerScreen(wanted, page.header_bar.header))
    else:
        page.tell(f"No {'log' if kind == 'log' else 'object'} was read here.")


def _read(document: Reading | Note) -> tuple[str, list[Line] | None]:
    text = document.text
    if isinstance(document, Note):
        # Most sessions show no note, and need no parser for it.
        from tui.rendered import rendered

        return text, rendered(text)
    return text, None


def _tone(row: str, kind: str) -> Tone:
    return next((tone for pattern, tone in _TONES.get(kind, ()) if pattern.search(row)), "text")
