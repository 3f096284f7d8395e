"""Decides when to judge again, and knows how old the last picture is."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from math import ceil

from kube.mirror import Change
from kube.objects import ref_in
from kube.text.redaction import redact_text
from runbooks.catalog import Catalog
from runbooks.fleet.controllers import LEASES
from runbooks.live.age import Age
from runbooks.live.chronicle import Chronicle
from runbooks.live.heartbeats import is_heartbeat
from runbooks.live.judge import Judge, Progress
from runbooks.live.mirrors import Mirrors
from runbooks.live.picture import Picture
from runbooks.live.standing import Standing
from runbooks.live.witness import Happening, returned_agents, witnessed
from runbooks.probes.clusters import ClusterSet, identify_user
from runbooks.triage.report import Report

# All in seconds. A picture that is behind by less than `GRACE` counts as current.
GRACE = 4.0
TICK = 1.0
LATE = 2.0
# Changes come in bursts, and one round is cheaper than several.
GATHER = 0.1
# Under constant change, the screen gets this part of a round's time to itself.
REST_SHARE, MAX_REST = 0.5, 0.4
HEARTBEATS_WAIT = 120.0
# Judging everything again mends whatever a trail has missed.
ALL_AGAIN = 600.0
MAX_WITNESSED = 5000


class Monitor:
    """`run` has a thread to itself. Any thread may call the other methods."""

    def __init__(
        self, clusters: ClusterSet, catalog: Catalog, only: Collection[str] | None = None
    ) -> None:
        """Raises NoConnection. `only` names the runbooks to apply, if not all."""
        user = identify_user(clusters)
        self._woken, self._is_closed = threading.Event(), False
        self.mirrors = Mirrors(clusters, self._heard)
        self._clusters = self.mirrors.clusters()
        self._judge, self._chronicle = Judge(self._clusters, catalog, user, only), Chronicle()
        self._witnessed = deque[Happening](maxlen=MAX_WITNESSED)
        self._picture: Picture | None = None
        self._beats: list[Change] = []
        # In wall time: when the oldest change came that waits for a round, or is in this one.
        self._waiting_since: float | None = None
        self._judging_since: float | None = None
        self._asked_at: float | None = None
        self._round_at = self._all_at = time.time()

    def run(self, progress: Progress, publish: Callable[[Picture, bool], None]) -> None:
        """Until `close`. `publish` also hears whether everything was judged."""
        try:
            publish(self._noted(*self._judge.judge_all(progress), []), True)
            due = self._judge.due
            while not self._is_closed:
                self._woken.wait(GATHER if self._waiting_since or self._asked_at else TICK)
                self._woken.clear()
                is_due = self._clusters.clock.now() > due
                if (is_due or self._has_work) and self._may_judge and not self._is_closed:
                    time.sleep(GATHER)
                    publish(*self._round())
                    due = self._judge.due
                    time.sleep(min((time.time() - self._round_at) * REST_SHARE, MAX_REST))
        finally:
            self.close()

    def read_again(self) -> None:
        for each in self.mirrors.all():
            each.read_again()
        self._asked_at = time.time()
        self._woken.set()

    def close(self) -> None:
        self._is_closed = True
        self.mirrors.close()
        self._woken.set()

    def age(self) -> Age:
        if not (main := self.mirrors.main):
            return Age("still")
        stale_since, _, polled_at, failure = main.freshness()
        now = time.time()
        behind = now - min(
            x or now for x in (stale_since, self._waiting_since, self._judging_since)
        )
        if self._asked_at and not failure:
            return Age("reading", int(max(behind, now - self._asked_at)))
        if behind > GRACE or failure:
            reason = "Waiting for the server." if stale_since else "Changes are still being judged."
            return Age("stale", int(behind), redact_text(str(failure or reason)))
        # In steps, so that the header is not drawn again each second.
        return Age("polling", 5 * ceil((now - polled_at) / 5)) if polled_at else Age("watching")

    @property
    def _may_judge(self) -> bool:
        """Old lists and a new time would make every agent look silent, so then no round starts.

        Any other answer is only waited for briefly. When it comes, it is a change like any other.
        """
        main = self.mirrors.main
        if main and main.freshness().stale_since:
            return False
        pending = (each.freshness().pending_since for each in self.mirrors.all())
        return all(time.time() - since > LATE for since in pending if since)

    @property
    def _has_work(self) -> bool:
        is_time = self.mirrors.main and time.time() - self._round_at > HEARTBEATS_WAIT
        return bool(self._waiting_since or self._asked_at or is_time)

    def _heard(self, change: Change) -> None:
        if is_heartbeat(change) and not self._is_awaited(change):
            self._beats.append(change)
        else:
            self._waiting_since = self._waiting_since or time.time()
            self._woken.set()

    def _is_awaited(self, beat: Change) -> bool:
        """A heartbeat is only news where one was missed."""
        if not ((picture := self._picture) and beat.new):
            return False
        if beat.resource == LEASES:
            return picture.standing.has_stopped_controller
        ref = ref_in(beat.resource, beat.new)
        return ref in picture.report.verdicts.own or picture.standing.awaits_heartbeat(ref)

    def _round(self) -> tuple[Picture, bool]:
        self._round_at, asked_at = time.time(), self._asked_at
        self._judging_since, self._waiting_since = self._waiting_since or self._round_at, None
        self._beats = []
        changes = self.mirrors.advance()
        is_all = bool(asked_at) or self._round_at - self._all_at > ALL_AGAIN
        if is_all:
            self._all_at, result = self._round_at, self._judge.judge_all()
            for each in self.mirrors.all():
                each.forget_unused()
        else:
            result = self._judge.judge_changes(changes)
        picture = self._noted(*result, changes)
        self._judging_since = None
        if self._asked_at == asked_at:
            self._asked_at = None
        return picture, is_all

    def _noted(self, report: Report, standing: Standing, changes: list[Change]) -> Picture:
        chronicle, view = self._chronicle, self._judge.view
        chronicle.note(report, standing)
        self._witnessed += (each for change in changes for each in witnessed(change, view))
        if before := self._picture:
            silent = before.standing.silent, standing.silent
            self._witnessed += returned_agents(*silent, changes, view)
        self._picture = Picture(
            report,
            standing,
            dict(chronicle.appeared),
            list(chronicle.former.values()),
            chronicle.samples,
            list(self._witnessed),
        )
        # This round may have missed the very heartbeat that came while it ran.
        if any(map(self._is_awaited, self._beats)):
            self._waiting_since = self._waiting_since or time.time()
        return self._picture
