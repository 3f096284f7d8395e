"""Lends the terminal to a kubeconfig's exec plugin, which may ask for a password or a code."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from textual.app import App


class Lender:
    """A `kube.live.Terminal`. Call it from any thread but the app's."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._turn = threading.Lock()

    @property
    def lent(self) -> bool:
        return self._turn.locked()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        lent, returned = threading.Event(), threading.Event()

        def step_aside() -> None:
            # This blocks the app on purpose: it must not draw while the plugin has the terminal.
            with self._app.suspend():
                print("fleetmedic: running the kubeconfig's login command.", file=sys.stderr)
                lent.set()
                returned.wait()

        with self._turn:
            try:
                # Once the app has closed, the terminal is free as it is.
                if self._app.call_later(step_aside):
                    while self._app.is_running and not lent.wait(0.1):
                        pass
                yield
            finally:
                returned.set()
