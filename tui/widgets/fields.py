"""One-line inputs, and what each does with a paste."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import Input

from tui.keys import key
from tui.widgets.toned import printable


class Field(Input):
    BINDINGS = [key("enter", "submit", "ok", "Submit this text")]

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder, select_on_focus=False)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        self.pasted(event.text)

    def action_paste(self) -> None:
        self.pasted(self.app.clipboard)

    def pasted(self, text: str) -> None:
        self.insert_text_at_cursor(printable(text.strip()))


class FilterField(Field):
    """While it is empty, it leaves the `spared` letters to the screen's keys."""

    def __init__(self, spared: str) -> None:
        super().__init__(placeholder="Type to filter")
        self._spared = set(spared)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        spared = character in self._spared and not self.value
        return not spared and super().check_consume_key(key, character)


class TypedField(Field):
    """Takes only what is typed. A paste is passed on whole, and never shown."""

    @dataclass
    class Pasted(Message):
        text: str

    def pasted(self, text: str) -> None:
        self.post_message(self.Pasted(text))
