"""The server's time, learnt from the Date header of the answers that come anyway."""

import threading
import time
from collections.abc import Callable
from datetime import UTC
from email.utils import parsedate_to_datetime

from kube.live.exchange import Reply

# The header leaves out the fraction of its second.
_GRAIN = 1.0
# Servers behind one address differ a little. Following each would move time back and forth.
_DISAGREEMENT = 5.0
# Nobody can set it, and unlike time.monotonic() it runs while a laptop sleeps.
_STEADY = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class ServerTime:
    """This computer's clock is kept until an answer contradicts it.

    From then on the time is the latest that the server is known to have reached, so it is not
    ahead of what the server writes next.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._offset = 0.0
        self._contradicted = False
        self._local_epoch: float | None = None

    def offset(self) -> float:
        """The seconds to add to this computer's clock. 0 until an answer has had a date."""
        with self._lock:
            # The local clock may have been set since the last answer.
            step = 0.0 if self._local_epoch is None else _local_epoch() - self._local_epoch
            return self._offset - (step if abs(step) > _GRAIN else 0.0)

    def watching(self, send: Callable[[float], Reply]) -> Callable[[float], Reply]:
        def watched(seconds: float) -> Reply:
            sent = time.clock_gettime(_STEADY)
            reply = send(seconds)
            # An error may come from a gateway, by a clock of its own.
            if reply.status < 300 and (date := _date_of(reply)):
                self._learn(date, took=time.clock_gettime(_STEADY) - sent)
            return reply

        return watched

    def _learn(self, date: float, took: float) -> None:
        least = date - time.time()
        most = least + _GRAIN + took + (_DISAGREEMENT if self._contradicted else 0.0)
        with self._lock:
            self._offset, self._local_epoch = self.offset(), _local_epoch()
            if not least <= self._offset <= most:
                self._offset, self._contradicted = least, True


def _local_epoch() -> float:
    return time.time() - time.clock_gettime(_STEADY)


def _date_of(reply: Reply) -> float | None:
    try:
        date = parsedate_to_datetime(reply.headers.get("Date", ""))
    except (ValueError, OverflowError):
        return None
    # A device without a clock starts in 1970.
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() if 2000 < date.year < 3000 else None
