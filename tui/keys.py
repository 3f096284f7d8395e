"""Each key is declared once. The key bar, the help and the command palette are made from it."""

from collections.abc import Iterator
from typing import Any

from textual.binding import Binding
from textual.screen import Screen

_NAMES = {"escape": "esc", "question_mark": "?", "colon": ":", "slash": "/"}


def key(keys: str, action: str, label: str, explanation: str, *, show: bool = True) -> Binding:
    """Acts at once, so that what is typed next reaches the screen that it opens.

    `enter` waits its turn instead, or it would overtake the text that it submits.
    """
    first = keys.split(",")[0]
    name = _NAMES.get(first, first)
    return Binding(keys, action, label, show, name, priority=first != "enter", tooltip=explanation)


def available(screen: Screen[Any]) -> Iterator[Binding]:
    """The keys that do something now, one for each action."""
    seen = set()
    # Textual lists inherited keys first, but a screen's own matter most.
    declared = [each for cls in type(screen).__mro__ for each in vars(cls).get("BINDINGS", ())]
    order = {getattr(each, "action", ""): i for i, each in reversed(list(enumerate(declared)))}
    active = (each.binding for each in screen.active_bindings.values() if each.enabled)
    for binding in sorted(active, key=lambda each: order.get(each.action, len(declared))):
        if binding.key_display and binding.action not in seen:
            seen.add(binding.action)
            yield binding
