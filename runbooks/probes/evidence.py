"""Objects and logs as the engineer may see them: redacted, capped, with the kubectl to copy."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import yaml

from kube import shell
from kube.access import LogLine
from kube.text.redaction import redact, redact_lines, redact_text
from runbooks.core.clock import format_time
from runbooks.core.paths import items_of
from runbooks.fleet.secrets import redact_object
from runbooks.probes.detection import is_object
from runbooks.probes.kinds import Reading

MAX_OBJECTS = 20


@dataclass(frozen=True)
class Exhibit:
    """Something that a step looked at. It is shown on request and never stored."""

    _reading: Reading

    @property
    def kind(self) -> Literal["yaml", "log"]:
        return "log" if self._reading.arguments[0] == "logs" else "yaml"

    @property
    def title(self) -> str:
        words = [word for word in self._reading.arguments[1:] if word not in ("-o", "yaml")]
        return redact_text(" ".join(words))

    @property
    def command(self) -> str:
        reader, namespace, arguments, _ = self._reading
        return shell.kubectl(reader.endpoint, namespace, *arguments)

    @cached_property
    def text(self) -> str:
        value = self._reading.value
        return log_text(value) if self.kind == "log" else yaml_text(value)


def exhibits_of(readings: Iterable[Reading]) -> list[Exhibit]:
    return list({exhibit.command: exhibit for exhibit in map(Exhibit, readings)}.values())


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
