"""The earlier commits of a GitRepo, and what going back to one would remove.

Fleet keeps no history. There are only the labels of what runs, and events, which last an hour.
"""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from typing import TypedDict

from kube.objects import Object, ref_of, uid_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import format_time, parse_time
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.status import time_of_event
from runbooks.core.wording import count
from runbooks.fleet.lineage import bundles_of
from runbooks.fleet.progress import commit_of
from runbooks.fleet.rollouts import Standing, reach_of, standings

MAX_COMMITS = 8
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class SeenCommit(TypedDict):
    """`line` is the id, and then where it was seen."""

    id: str
    is_newest: bool
    line: str


class Removal(TypedDict):
    """`later` names the Bundles, and the objects in other Bundles, that came after the commit.

    `basis` is `built` if the Bundles are of that very commit, and `dated` if Fleet still shows
    when it was replaced. With `none`, they are only those that came with the newest commit.
    """

    basis: str
    later: list[str]


def commits_seen(reader: CachedReader, *, gitrepo: Object) -> list[SeenCommit]:
    """The newest first, then those that run, then those that were fetched, the latest first."""
    newest = str(dig(gitrepo, "status", "commit") or "")
    running, everything = defaultdict[str, set[str]](set), standings(reader, gitrepo)
    behind = {x.cluster_name for x in everything if reach_of(x.bundle, x.deployment) != "has"}
    for each in (x for x in everything if x.cluster_name not in behind):
        running[commit_of(each.bundle)].add(each.cluster_name)
    built = sorted(set(map(commit_of, bundles_of(reader, gitrepo))))
    fetched = {commit: time for time, commit in _fetches(reader, gitrepo)}
    latest_first = sorted(fetched, key=fetched.__getitem__, reverse=True)

    def seen(commit: str) -> SeenCommit:
        signs = [
            "the newest" if commit == newest else "",
            f"runs on {count(running[commit], 'cluster')}" if commit in running else "",
            "in the Bundles" if commit in built and commit not in running else "",
            f"fetched at {format_time(fetched[commit])}" if commit in fetched else "",
        ]
        line = f"{commit} ({', '.join(filter(None, signs))})"
        return SeenCommit(id=commit, is_newest=commit == newest, line=line)

    ids = dict.fromkeys([newest, *running, *built, *latest_first])
    return [seen(each) for each in ids if _COMMIT.fullmatch(each)][:MAX_COMMITS]


def removed_by_rollback(reader: CachedReader, *, gitrepo: Object, commit: str) -> Removal:
    """A git job deletes each Bundle that its commit lacks, and Helm each object that one lacks."""
    bundles = bundles_of(reader, gitrepo, whole=True)
    everything = standings(reader, gitrepo)
    # With a branch beside a revision, the label does not say what was built.
    is_mislabelled = dig(gitrepo, "spec", "revision") and dig(gitrepo, "spec", "branch")
    if {commit} == set(map(commit_of, bundles)) and not is_mislabelled:
        return Removal(basis="built", later=[])
    fetches = _fetches(reader, gitrepo)
    ids = [each for _, each in fetches]
    # After an earlier rollback, a commit that was fetched later need not be a newer one.
    is_dated = commit in ids[:-1] and len(set(ids)) == len(ids) and not is_mislabelled
    basis = "dated" if is_dated else "none"
    if not is_dated and (len(ids) < 2 or commit == ids[-1]):
        return Removal(basis=basis, later=[])
    since = fetches[ids.index(commit) + 1 if is_dated else -1][0].replace(microsecond=0)
    later = [x for x in bundles if _is_since(dig(x, "metadata", "creationTimestamp"), since)]
    removed = [f"Bundle {ref_of(x).name}" for x in later if not dig(x, "spec", "keepResources")]
    objects = _objects_since([each for each in everything if each.bundle not in later], since)
    return Removal(basis=basis, later=[*removed, *objects])


def _objects_since(everything: list[Standing], since: datetime) -> list[str]:
    """One that is older on any cluster was in an earlier commit, and was only created again."""
    new, old = set[str](), set[str]()
    for each in everything:
        if _is_since(dig(each.deployment, "metadata", "creationTimestamp"), since):
            continue
        for obj in items_of(dig(each.deployment, "status", "resources")):
            path = "/".join(filter(None, [obj.get("namespace"), obj.get("name")]))
            (new if _is_since(obj.get("createdAt"), since) else old).add(f"{obj['kind']} {path}")
    return sorted(new - old)


def _fetches(reader: CachedReader, gitrepo: Object) -> list[tuple[datetime, str]]:
    """When each new commit was first seen, oldest first. Empty if events cannot be read."""
    _, namespace, name = ref_of(gitrepo)
    found = []
    with suppress(Unknown):
        for event in reader.having("events", namespace, "involvedObject.name", name):
            is_own = dig(event, "involvedObject", "uid") in (None, uid_of(gitrepo))
            if is_own and event.get("reason") == "GotNewCommit":
                time = event.get("firstTimestamp") or event.get("eventTime") or time_of_event(event)
                found.append((parse_time(time), str(event.get("message")).strip()))
    found.sort()
    # Each poll repeats the event until the job has been created.
    return [each for n, each in enumerate(found) if not n or each[1] != found[n - 1][1]]


def _is_since(time: object, since: datetime) -> bool:
    return isinstance(time, str) and parse_time(time) >= since
