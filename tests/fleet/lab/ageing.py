"""Runbooks let a fault last for minutes before they report it. This skips the wait."""

import json
import re
import time
from datetime import datetime, timedelta
from functools import partial

from tests.fleet.lab.installation import CHECKIN_SECONDS
from tests.fleet.lab.samples import resources
from tests.harness.api import timestamp

TIME = re.compile(r'(?<=")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ(?=")')
SKIPPED = timedelta(minutes=20)


def let_time_pass(fleet):
    """Move all stored times back. Whatever still works then writes a fresh one."""
    for cluster in (fleet.management, fleet.downstream):
        for resource in resources(fleet, cluster):
            fleet.wait(partial(_age_all, cluster, resource), f"{resource} to hold still")
    time.sleep(CHECKIN_SECONDS + 10)


def _age_all(cluster, resource):
    try:
        cluster.put_raw([_aged(obj) for obj in cluster.api.list(resource)])
    except KeyError:  # One was deleted meanwhile, and nothing has been written.
        return False
    return True


def _aged(obj):
    def earlier(found):
        return timestamp(datetime.fromisoformat(found[0]) - SKIPPED)

    if obj["kind"] == "Pod":
        # Without this, `put_raw` would give a pending pod a node.
        obj["spec"].setdefault("nodeName", "")
    dated = {key: obj[key] for key in ("metadata", "status") if key in obj}
    return obj | json.loads(TIME.sub(earlier, json.dumps(dated)))
