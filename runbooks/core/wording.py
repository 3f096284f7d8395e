"""Phrases that runs, triage and notes have in common."""

from collections.abc import Iterable, Sequence, Sized

from kube import shell
from runbooks.core.model import Cause


def count(items: Sized | int, noun: str, plural: str = "") -> str:
    number = items if isinstance(items, int) else len(items)
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Iterable[str], most: int = 5) -> str:
    """`a, b, c and 4 more`."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def first_few(texts: Iterable[str], most: int, noun: str) -> list[str]:
    """Each text once. A list that is cut says so."""
    distinct = list(dict.fromkeys(texts))
    rest = distinct[most:]
    return [*distinct[:most], f"And {count(rest, f'more {noun}')}."] if rest else distinct


def impact(clusters: Sized | int, bundles: Sized | int) -> str:
    parts = ((clusters, "cluster"), (bundles, "bundle"))
    return ", ".join(count(items, noun) for items, noun in parts if items)


def target_names(keys: Iterable[str], most: int = 5) -> str:
    """Targets' keys as people say them, without the kind."""
    return listing((key.partition("/")[2] for key in keys), most)


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!", "`")) or not text else f"{text}."


def run_command(runbook: str, targets: Iterable[str] = (), flags: Iterable[str] = ()) -> str:
    named = (word for target in targets for word in ("--target", target))
    return shell.join(["fleetmedic", "run", runbook, *named, *flags])


def with_cause(evidence: Sequence[str], cause: Cause | None) -> list[str]:
    return [*evidence, f"Cause: {cause.text}"] if cause else list(evidence)
