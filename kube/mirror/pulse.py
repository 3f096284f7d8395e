"""Notices a server that has gone silent. To a watch, that looks like one with nothing to say."""

import threading
import time
from collections.abc import Callable

from kube.access import Reader
from kube.errors import KubeError, Unauthorized, Unreachable

PAUSE = 4.0
# Without an answer for this long, the connections cannot be trusted.
SILENCE = 10.0


class Pulse(threading.Thread):
    """`recovered` is called when answers come again after a failure, or after a laptop's sleep."""

    def __init__(self, reader: Reader, recovered: Callable[[], None]) -> None:
        super().__init__(name="kube-pulse", daemon=True)
        self.failure: KubeError | None = None
        self._reader, self._recovered = reader, recovered
        self._heard_at, self._slept = time.time(), _time_asleep()
        self._woken, self._is_closed = threading.Event(), False

    @property
    def silent_since(self) -> float | None:
        return self._heard_at if self.failure or time.time() - self._heard_at > SILENCE else None

    def beat_now(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._is_closed = True
        self._woken.set()

    def run(self) -> None:
        while True:
            # Asking again would only start the login command again and again.
            self._woken.wait(None if isinstance(self.failure, Unauthorized) else PAUSE)
            self._woken.clear()
            if self._is_closed:
                return
            self._beat()

    def _beat(self) -> None:
        try:
            self._reader.version()
        except (Unreachable, Unauthorized) as error:
            self.failure = error
            return
        except KubeError:
            pass
        # An answer that was only slow is no reason to ask a struggling server for more.
        if self.failure or _time_asleep() - self._slept > PAUSE:
            self._recovered()
        self._heard_at, self._slept, self.failure = time.time(), _time_asleep(), None


def _time_asleep() -> float:
    """It grows while the computer sleeps, as only the wall clock counts that time."""
    return time.time() - time.monotonic()
