"""Runs a command, and writes its exit code, wall time, CPU time and peak memory to a file.

It is a small process of its own, because a child's peak memory starts at its parent's.
"""

import os
import sys
import time

record, *command = sys.argv[1:]
started = time.monotonic()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
wall, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with os.fdopen(os.open(record, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), "w") as file:
    print(os.waitstatus_to_exitcode(status), wall, cpu, peak / 1e6, file=file)
