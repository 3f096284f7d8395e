"""Making a dead server cost one wait, and noticing when it is back."""

import threading
import time
from collections.abc import Callable


class Outage:
    """Once a request has gone unanswered, later ones depend on a probe in the background.

    They wait only for the first `patience` seconds of a probe. That is enough for a server that
    works, so one slow resource does not condemn the others.
    """

    def __init__(self, answers: Callable[[], bool], patience: float) -> None:
        self._answers = answers
        self._patience = patience
        self._lock = threading.Lock()
        self._cause = ""
        self._probe: threading.Thread | None = None
        self._patient_until = 0.0

    def begin(self, cause: str) -> None:
        self._cause = cause

    def end(self) -> None:
        self._cause = ""

    def cause(self) -> str:
        """Why the server cannot be reached, or nothing if a request is worth trying."""
        with self._lock:
            if not self._cause:
                return ""
            if not (self._probe and self._probe.is_alive()):
                self._probe = threading.Thread(target=self._look, name="kube-probe", daemon=True)
                self._patient_until = time.monotonic() + self._patience
                self._probe.start()
            probe = self._probe
        probe.join(self._patient_until - time.monotonic())
        return self._cause

    def _look(self) -> None:
        if self._answers():
            self.end()
