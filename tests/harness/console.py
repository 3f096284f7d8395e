"""What the console would list, without a screen."""

from contextlib import suppress
from pathlib import Path

from kube.errors import KubeError
from runbooks.browsing import details
from runbooks.browsing.browser import Browser, below, to_follow
from runbooks.browsing.changes import Changes
from runbooks.browsing.columns import KINDS
from runbooks.browsing.deliveries import Sources
from runbooks.browsing.objects import Objects
from runbooks.core.errors import Unknown, UserError
from runbooks.live.monitor import Monitor


def look_at(clusters, catalog):
    """The first picture."""
    monitor, pictures = Monitor(clusters, catalog), []
    monitor.run(None, lambda picture, _: (pictures.append(picture), monitor.close()))
    return Browser(monitor.mirrors, Path("no-audit-file")).look(pictures[0])


def everything_shown(look, rows_of_each=2):
    """The text of every list, and of all that its first rows lead to."""
    places, seen = [Sources(), Changes(), *map(Objects, KINDS)], set()
    for place in places:
        with suppress(Unknown):
            sheet = place.sheet(look)
            yield from (sheet.caption, *sheet.notes)
            yield from (" ".join([row.key, *row.cells]) for row in sheet.rows)
            for row in sheet.rows[:rows_of_each]:
                if (place.title, row.key) not in seen:
                    seen.add((place.title, row.key))
                    yield from _about(look, row)
                    places += filter(None, [below(look.picture, row)])


def _about(look, row):
    yield from (line.text for line in (*details.at_hand(look, row), *details.read_now(look, row)))
    for kind in ("yaml", "log") if row.ref else ():
        with suppress(KubeError, UserError):
            yield from (each.reading.text for each in to_follow(look, row, kind))
