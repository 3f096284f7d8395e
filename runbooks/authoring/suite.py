"""Runs many scenarios, on all cores when that pays for starting them."""

import os
import signal
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from runbooks.authoring.testing import Comparison, check_scenario, is_for_a_replaced_runbook
from runbooks.catalog import BUILT_IN, Catalog
from runbooks.core.errors import UserError
from runbooks.simulation import load_scenario

SCENARIOS_PER_WORKER = 15
MAX_WORKERS = 8

_worker_catalog: list[Catalog] = []


@dataclass(frozen=True)
class Result:
    path: Path
    checks: list[Comparison]

    @property
    def passed(self) -> bool:
        return not any(check.differences for check in self.checks)


def run_scenarios(
    paths: Sequence[Path], catalog: Catalog, seed: int | None, tested: Collection[str] = ()
) -> Iterator[Result]:
    """In the order given. `tested` are the runbooks whose files were named, if not a folder."""
    workers = min(os.cpu_count() or 1, MAX_WORKERS, len(paths) // SCENARIOS_PER_WORKER)
    if workers < 2:
        yield from (run_scenario(path, catalog, seed, tested) for path in paths)
        return
    pool = ProcessPoolExecutor(
        workers, initializer=_prepare, initargs=(catalog.directories, tested)
    )
    try:
        yield from pool.map(partial(_run_in_worker, seed, tested), paths, chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)


def run_scenario(
    path: Path, catalog: Catalog, seed: int | None = None, tested: Collection[str] = ()
) -> Result:
    checks: list[Comparison] = []
    try:
        scenario = load_scenario(path, catalog.directories)
        if path.resolve().is_relative_to(BUILT_IN):
            # It knows nothing of the steps and causes that a team has added.
            catalog = catalog.plain
        only_warns = is_for_a_replaced_runbook(scenario, catalog)
        for check in check_scenario(scenario, catalog, seed, tested):
            warnings = [*check.warnings, *check.differences]
            checks.append(
                replace(check, differences=[], warnings=warnings) if only_warns else check
            )
    except UserError as error:
        checks.append(Comparison("scenario", [str(error)]))
    return Result(path, checks)


def _prepare(directories: list[Path], tested: Collection[str]) -> None:
    # Ctrl-C reaches every process of the group, and only the first should answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_catalog[:] = [Catalog(directories, check_only=tested)]


def _run_in_worker(seed: int | None, tested: Collection[str], path: Path) -> Result:
    return run_scenario(path, _worker_catalog[0], seed, tested)
