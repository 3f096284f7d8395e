"""A program on a pseudo-terminal, and how long its screen takes to show something."""

import os
import re
import select
import subprocess
import sys
import termios
import time
from itertools import chain, cycle

ESCAPES = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]|\x1b\(B")
PATIENCE = 120
BETWEEN_KEYS = 0.05
BACKSPACE = "\x7f"
# k9s opens /dev/tty, so the terminal has to be the controlling one.
ON_TERMINAL = (
    "import os, sys; os.login_tty(os.dup(0)); print('go'); os.execv(sys.argv[1], sys.argv[1:])"
)


class Terminal:
    """`sees` gives the seconds since the last keys, or since the program started."""

    def __init__(self, command, environment):
        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        self._process = subprocess.Popen(
            [sys.executable, "-c", ON_TERMINAL, *map(str, command)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=environment | {"TERM": "xterm-256color", "LANG": "C.UTF-8"},
        )
        os.close(theirs)
        self.pid = self._process.pid
        self._shown, self._position, self._since = bytearray(), 0, time.monotonic()
        self.sees("go")
        self.started = self._since = time.monotonic()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def sees(self, text):
        while self._shown.find(text.encode(), self._position) < 0:
            if not select.select([self._ours], [], [], PATIENCE)[0]:
                words = self._shown.decode(errors="replace").split()
                raise TimeoutError(f"`{text}` never appeared after: {' '.join(words[-300:])}")
            self._read()
        return time.monotonic() - self._since

    def wait(self, seconds):
        """A program whose output nobody reads would stand still."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                self._read()
        self._shown, self._position = self._shown[-64:], 0

    def _read(self):
        # An escape may have been cut in two by the last read.
        tail = self._shown[-64:] + os.read(self._ours, 1 << 16)
        self._shown[-64:] = ESCAPES.sub(b"", tail)

    def press(self, keys):
        self._position, self._since = len(self._shown), time.monotonic()
        os.write(self._ours, keys.encode())

    def echoes_until(self, text):
        """Types into the filter until that text has shown, and gives the delay of each key."""
        delays = []
        for keys, echo in chain([("/", "Filter")], cycle([("§", "§"), (BACKSPACE, "Filter")])):
            self.press(keys)
            delays.append(self.sees(echo))
            if text.encode() in self._shown:
                break
            time.sleep(BETWEEN_KEYS)
        return delays
