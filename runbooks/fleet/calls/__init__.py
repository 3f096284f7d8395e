"""The functions that a probe can `call`. Their names, arguments and results are part of the format.

Each takes the cluster's `Reads` and the probe's `with`, returns plain data, and raises `Unknown`
for what it cannot see.
"""

from collections.abc import Callable
from typing import Any

from runbooks.fleet.calls import deployments

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "deployments_of": deployments.deployments_of,
}
