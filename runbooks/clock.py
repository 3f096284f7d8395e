"""Time, as a dependency, and as Kubernetes and kubectl write it."""

import re
import threading
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Protocol

_UNITS = {"d": 86400.0, "h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001}
_PART = r"(\d{1,9}(?:\.\d{1,9})?)(ms|[dhms])"


class Clock(Protocol):
    def now(self) -> datetime: ...

    def sleep(self, seconds: float) -> None: ...


class RealClock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class SimulatedClock:
    """Moves only when someone sleeps. With a `speed`, it runs that many times real time."""

    def __init__(self, start: datetime, *, speed: float | None = None) -> None:
        self._now = start
        self._speed = speed
        self._lock = threading.Lock()

    def now(self) -> datetime:
        return self._now

    def sleep(self, seconds: float) -> None:
        if self._speed:
            time.sleep(seconds / self._speed)
        with self._lock:
            self._now += timedelta(seconds=seconds)


@lru_cache(maxsize=256)
def parse_duration(text: str) -> float:
    """Seconds, from `90s`, `1h30m` or `2d`. Anything else raises ValueError."""
    compact = text.replace(" ", "")
    if compact == "0":
        return 0.0
    if not re.fullmatch(f"(?:{_PART}){{1,5}}", compact):
        raise ValueError(f"`{text[:40]}` is not a duration. Write one like 30s, 5m or 1h30m.")
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, compact))


def parse_time(text: str) -> datetime:
    """RFC 3339. Anything else raises ValueError."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def format_age(seconds: float) -> str:
    """The two largest units: `45s`, `5m10s`, `3d4h`."""
    minutes, second = divmod(max(int(seconds), 0), 60)
    hours, minute = divmod(minutes, 60)
    day, hour = divmod(hours, 24)
    parts = [(day, "d"), (hour, "h"), (minute, "m"), (second, "s")]
    first = next((index for index, (count, _) in enumerate(parts) if count), 3)
    return "".join(f"{count}{unit}" for count, unit in parts[first : first + 2] if count) or "0s"
