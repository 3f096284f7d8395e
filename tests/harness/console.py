"""What the console would list, without a screen."""

from pathlib import Path

from runbooks.browsing.browser import Browser
from runbooks.live.monitor import Monitor


def look_at(clusters, catalog):
    """The first picture."""
    monitor, pictures = Monitor(clusters, catalog), []
    monitor.run(None, lambda picture, _: (pictures.append(picture), monitor.close()))
    return Browser(monitor.mirrors, Path("no-audit-file")).look(pictures[0])
