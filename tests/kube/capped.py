"""Runs a reader in a process of its own, with little memory and CPU time."""

import subprocess
import sys

SCRIPT = """
import resource, sys
{setup}
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
if sys.platform == "linux":  # macOS does not enforce this limit.
    resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
for path in sys.argv[1:]:
    try:
        {call}
        print("accepted")
    except Exception as error:
        print(type(error).__name__, error)
"""


def run_capped(setup, call, paths):
    """What `call` raises for each `path`, as text."""
    command = [sys.executable, "-c", SCRIPT.format(setup=setup, call=call), *map(str, paths)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
