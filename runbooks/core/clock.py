"""Time, as a dependency, and as Kubernetes and kubectl write it."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

from runbooks.core.errors import Unknown
from runbooks.core.trail import note_due

if TYPE_CHECKING:
    from kube.dumps.capture import TimeBasis

# In seconds. A smaller difference between two clocks is corrected without a word.
NOTABLE_SKEW = 30
UNDATED = "the dump does not show when it was saved, so ages are unknown. Add --captured-at TIME"

_A_DAY = 86400.0
# For how many seconds an age in a sentence is good enough.
_AGE_LASTS = 60
_UNITS = {"d": _A_DAY, "h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001}
_PART = r"(\d{1,9}(?:\.\d{1,9})?)(ms|[dhms])"


class Undated(Unknown):
    """The answer depends on when a dump was saved. No rule may do without it."""

    def __init__(self) -> None:
        super().__init__(UNDATED)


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


class ServerClock:
    """The server's time: that of the `local` clock, and `offset()` seconds."""

    def __init__(self, local: Clock, offset: Callable[[], float]) -> None:
        self.local, self._offset = local, offset

    def now(self) -> datetime:
        return self.local.now() + timedelta(seconds=self._offset())

    def sleep(self, seconds: float) -> None:
        self.local.sleep(seconds)

    @property
    def skew(self) -> int:
        """The seconds by which the local clock is ahead, or 0 if that is not worth knowing."""
        seconds = round(-self._offset())
        return seconds if abs(seconds) >= NOTABLE_SKEW else 0


class DumpClock(SimulatedClock):
    """Stands at the time of capture. If that is a guess, the dump may be any time newer.

    `self_dated` holds the timestamps that cannot vouch for their own age, each with the time that
    is known to have come without relying on them.
    """

    def __init__(
        self,
        start: datetime,
        basis: "TimeBasis" = "exact",
        self_dated: Mapping[datetime, datetime] | None = None,
    ) -> None:
        super().__init__(start)
        self.basis = basis
        self._start = start
        self._self_dated = self_dated or {}

    def least_age(self, then: datetime) -> float | None:
        """The seconds that are known to have passed, or None if the age itself is known."""
        if self.basis != "guess" and then not in self._self_dated:
            return None
        return (self._self_dated.get(then, self._start) - then).total_seconds()


class Present:
    """A clock's time at one moment. Every age is asked of this, so none can rest on a guess."""

    def __init__(self, clock: Clock) -> None:
        self.moment = clock.now()
        self._dump = clock if isinstance(clock, DumpClock) else None
        self.is_guess = self._dump is not None and self._dump.basis == "guess"

    def age(self, then: datetime) -> tuple[float, bool]:
        """In seconds, and whether that is the age itself or only the least that it can be."""
        least = self._dump.least_age(then) if self._dump else None
        return ((self.moment - then).total_seconds(), True) if least is None else (least, False)

    def is_older(self, then: datetime, seconds: float) -> bool:
        """Raises Undated if that depends on when a dump was saved."""
        age, known = self.age(then)
        if age <= seconds and not known:
            raise Undated
        if age <= seconds < age + _A_DAY:
            note_due(then + timedelta(seconds=seconds))
        return age > seconds

    def age_text(self, then: datetime) -> str:
        age, known = self.age(then)
        if known:
            note_due(self.moment + timedelta(seconds=max(_AGE_LASTS, age / 20)))
            return format_age(age)
        return f"at least {format_age(age)}" if age >= 1 else "an unknown time"


def is_real(clock: Clock) -> bool:
    """Whether it also moves while nobody sleeps on it."""
    return isinstance(clock.local if isinstance(clock, ServerClock) else clock, RealClock)


def skew_warning(seconds: int) -> str:
    way = "ahead of" if seconds > 0 else "behind"
    return (
        f"This computer's clock is {format_age(abs(seconds))} {way} the server's."
        " Times and ages follow the server's clock."
    )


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


def format_age(seconds: float, units: int = 2) -> str:
    """The largest units: `45s`, `5m10s`, `3d4h`."""
    minutes, second = divmod(max(int(seconds), 0), 60)
    hours, minute = divmod(minutes, 60)
    day, hour = divmod(hours, 24)
    parts = [(day, "d"), (hour, "h"), (minute, "m"), (second, "s")]
    first = next((index for index, (count, _) in enumerate(parts) if count), 3)
    return "".join(f"{n}{unit}" for n, unit in parts[first : first + units] if n) or "0s"
