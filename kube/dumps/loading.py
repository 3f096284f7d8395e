"""From the paths that a user gives to one merged Reader."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO

from kube.dumps.archives import Budget, LimitExceeded, Limits, Member, files_in, is_archive, members
from kube.dumps.capture import Capture
from kube.dumps.reader import Dump
from kube.dumps.sources import DumpSource, Layout
from kube.errors import ConfigError
from kube.text.redaction import redact_text

MAX_WARNINGS = 20
_STDIN = "standard input"


def open_dumps(
    paths: Sequence[str | os.PathLike[str]],
    *,
    layout: Layout | None = None,
    limits: Limits | None = None,
    stdin: IO[bytes] | None = None,
) -> Dump:
    """Everything in `paths` as one cluster. `-` is standard input. Raises ConfigError."""
    names = list(dict.fromkeys(os.fspath(path) for path in paths))
    opener = _Opener(Budget(limits or Limits()), layout, stdin)
    try:
        return _merged([source for name in names for source in opener.sources(name)], names)
    except ConfigError as error:
        raise ConfigError(redact_text(str(error))) from None
    except MemoryError:
        raise ConfigError("the dump does not fit in memory. Capture fewer namespaces.") from None


class _Opener:
    def __init__(self, budget: Budget, layout: Layout | None, stdin: IO[bytes] | None) -> None:
        self._budget, self._layout, self._stdin = budget, layout, stdin

    def sources(self, name: str) -> list[DumpSource]:
        try:
            if name == "-":
                return [self._file(_STDIN, self._standard_input())]
            path = Path(name).expanduser()
            if path.is_dir():
                return self._folder(path)
            with path.open("rb") as file:
                return [self._file(name, file)]
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ConfigError(
                f"cannot read {name} ({cause}). Check the path and its permissions."
            ) from None

    def _standard_input(self) -> IO[bytes]:
        stdin = self._stdin or sys.stdin.buffer
        if stdin.isatty():
            raise ConfigError("nothing is piped in. Try: kubectl get ... -o yaml | fleetmedic ...")
        return stdin

    def _file(self, name: str, file: IO[bytes]) -> DumpSource:
        if not file.seekable():
            file = io.BytesIO(Member(name, file, 0, Budget(self._budget.limits)).read())
        source = DumpSource(name, self._budget, self._layout)
        source.read(members(file, name, self._budget))
        return source

    def _folder(self, folder: Path) -> list[DumpSource]:
        """Each archive in a folder is a source of its own."""
        source = DumpSource(str(folder), self._budget, self._layout)
        archives: list[Path] = []

        def loose_files() -> Iterator[Member]:
            top = Path(folder.resolve().name)
            for path in files_in(folder, self._budget):
                name = (top / path.relative_to(folder)).as_posix()
                try:
                    with path.open("rb") as file:
                        member = Member(name, file, path.stat().st_size, self._budget)
                        if is_archive(member.head):
                            archives.append(path)
                        else:
                            yield member
                except OSError as error:
                    source.unreadable.append(name)
                    source.warnings.append(f"Left out {name} ({error.strerror}).")

        source.read(loose_files())
        inner = []
        for path in archives:
            try:
                inner += self.sources(str(path))
            except LimitExceeded:
                raise
            except ConfigError as error:
                source.warnings.append(f"Left out {error}")
        return [source, *inner]


def _merged(sources: list[DumpSource], names: list[str]) -> Dump:
    warnings = [warning for source in sources for warning in source.warnings]
    snapshots = [snapshot for source in sources for snapshot in source.snapshots]
    parts = [snapshot[0] for snapshot in snapshots]
    parts += [source.capture for source in sources if source.capture]
    label = ", ".join(_STDIN if name == "-" else name for name in names)
    if not parts:
        raise ConfigError(
            f"{label} holds no Kubernetes objects or pod logs. "
            + (warnings[0] if warnings else "Save them with `kubectl get ... -o yaml`.")
        )
    warnings += [
        f"{source.name} holds no Kubernetes objects or pod logs."
        for source in sources
        if source.name in (*names, _STDIN)
        and not (source.capture or source.snapshots or Path(source.name).is_dir())
    ]
    times = [part.newest for part in parts if part.newest]
    if times and max(times) - min(times) > timedelta(hours=1):
        warnings.append("The files may be from different times. Ages count from the latest.")
    saved = [(first.newest, first.time_basis) for first, *_ in snapshots if first.newest]
    captured_at = max(times, default=datetime.now(UTC)).astimezone(UTC)
    main, others = Capture(), dict[str, Capture]()
    for part in parts:
        main.merge(part)
    main.context, main.server = main.context or redact_text(label), main.server or "files"
    for part in (part for snapshot in snapshots for part in snapshot[1:]):
        others.setdefault(part.context, Capture()).merge(part)
    if len({snapshot[0].server for snapshot in snapshots}) > 1:
        warnings.append("The snapshots are of different servers, and are read as one cluster.")
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"And {len(warnings) - MAX_WARNINGS:,} more warnings."]
    return Dump(
        main,
        captured_at,
        time_is_exact=(captured_at, "exact") in saved,
        snapshot_times=saved,
        warnings=[redact_text(warning) for warning in warnings],
        others={
            name: Dump(each, each.newest or captured_at, placeholder="DOWNSTREAM")
            for name, each in others.items()
        },
    )
