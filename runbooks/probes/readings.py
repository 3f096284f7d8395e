"""What a probe read, and how the engineer sees it: redacted, capped, with the kubectl to copy."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import yaml

from kube import shell
from kube.access import Endpoint, LogLine
from kube.objects import is_object
from kube.text.redaction import redact, redact_lines, redact_text
from runbooks.core.clock import format_time
from runbooks.core.paths import items_of
from runbooks.fleet.secrets import redact_object
from runbooks.format.common import Side

MAX_OBJECTS = 20


class Reading(NamedTuple):
    """`value` is not redacted, and is never stored. `arguments` make kubectl show the same."""

    endpoint: Endpoint
    namespace: str
    arguments: tuple[str, ...]
    value: Any
    side: Side = "management"

    @property
    def kind(self) -> Literal["yaml", "log"]:
        return "log" if self.arguments[0] == "logs" else "yaml"

    @property
    def title(self) -> str:
        return redact_text(" ".join(x for x in self.arguments[1:] if x not in ("-o", "yaml")))

    @property
    def command(self) -> str:
        return shell.kubectl(self.endpoint, self.namespace, *self.arguments)

    @property
    def text(self) -> str:
        return log_text(self.value) if self.kind == "log" else yaml_text(self.value)


def distinct(readings: Iterable[Reading]) -> list[Reading]:
    """One for each kubectl command."""
    return list({each[:3]: each for each in readings}.values())


def yaml_text(value: object) -> str:
    items = items_of(value)
    shown = [
        redact_object(each) if is_object(each) else redact(each) for each in items[:MAX_OBJECTS]
    ]
    text = yaml.safe_dump_all(shown, sort_keys=False, allow_unicode=True, width=1000)
    more = f"# and {len(items) - MAX_OBJECTS} more\n" if len(items) > MAX_OBJECTS else ""
    return text + more or "# nothing found\n"


def log_text(lines: list[LogLine]) -> str:
    cleaned = redact_lines(line.text for line in lines)
    times = (f"{format_time(line.time)} " if line.time else "" for line in lines)
    return "\n".join(time + text for time, text in zip(times, cleaned, strict=True))
