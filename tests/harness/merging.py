"""Two incidents at once."""

from datetime import UTC, datetime

from runbooks.core.errors import FormatError
from runbooks.simulation.changes import build_clusters
from runbooks.simulation.loader import Scenario
from runbooks.simulation.model import MANAGEMENT
from runbooks.training.roster import combined

# Always the same, so that each healthy installation is built once.
_ANY_TIME = datetime(2030, 1, 1, tzinfo=UTC)


class MergeConflict(Exception):
    """The two scenarios cannot both hold. The message says why."""


def merged(first: Scenario, second: Scenario) -> Scenario:
    """It expects the findings of both, in no promised order, and no runs."""
    if reason := conflict(first, second):
        raise MergeConflict(f"{first.name} and {second.name} {reason}")
    return combined(first, second)


def conflict(first: Scenario, second: Scenario) -> str:
    """Why they cannot be merged, or nothing."""
    if (first.installation, first.new_names) != (second.installation, second.new_names):
        return "differ in their installation"
    if (first.given_contexts, first.start_on) != (second.given_contexts, second.start_on):
        return "differ in the engineer's contexts"
    ours, theirs = build_clusters(first, _ANY_TIME), build_clusters(second, _ANY_TIME)
    for sites, faulty in ((ours, second), (theirs, first)):
        management = sites[MANAGEMENT]
        changed_paths = {ref.path for ref in management.touched}
        targets = {each.target for each in faulty.expect.findings}
        if taken := changed_paths & (targets | {each.partition("/")[0] for each in targets}):
            return f"cannot both hold: one changes {min(taken)}, which has the other's fault"
        # Every downstream cluster is found through the management cluster.
        if (management.forbidden or management.unreachable) and faulty.expect.findings:
            return f"cannot both be seen: one limits access to {MANAGEMENT}"
    for name in sorted(ours.keys() & theirs.keys()):
        one, other = ours[name], theirs[name]
        if shared := one.touched & other.touched:
            return f"both change {min(shared).resource} {min(shared).path} on {name}"
        for hiding, changed in ((one, other), (other, one)):
            if (hiding.forbidden or hiding.unreachable) and (
                changed.touched or changed.logs != hiding.logs
            ):
                return f"cannot both be seen: one limits access to {name}"
    try:
        build_clusters(combined(first, second), _ANY_TIME)
    except FormatError:
        return "collide: one removes what the other builds on"
    return ""
