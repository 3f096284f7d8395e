"""Child processes that never outlive the tests, and waiting without fixed sleeps."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from pathlib import Path


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


def wait_for(condition, what, timeout=120):
    """Return the first true result of `condition()`."""
    deadline = time.monotonic() + timeout
    pause = 0.01
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.5)
    return result


class Process:
    """A program in its own process group, with its output appended to `log`."""

    def __init__(self, command, log, env=None, cwd=None):
        self.command, self.log = command, Path(log)
        with self.log.open("ab") as output:
            self._child = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=env or {},
                cwd=cwd,
                start_new_session=True,
            )
        # The pipe closes even when the tests are killed outright, which atexit would miss.
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", f"read line; kill -s KILL -- -{self._child.pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def exit_code(self):
        """None while it runs."""
        return self._child.poll()

    def tail(self, characters=3000):
        return self.log.read_text(errors="replace")[-characters:]

    def stop(self):
        self._watchdog.kill()
        self._watchdog.communicate()
        if self.exit_code is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
