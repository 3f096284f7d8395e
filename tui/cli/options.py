"""The options that every command takes, before or after its name, as kubectl does."""

import os
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from runbooks.core.clock import parse_duration

if TYPE_CHECKING:
    from tui.settings import Settings

MAX_SECONDS = 7 * 86400
MAX_AGE = 100 * 365 * 86400

_GIVEN = "fleetmedic.flags"
_FALSE = ("", "0", "false", "no", "off")


def parse_seconds(given: str) -> float:
    """`90`, `90s` or `1m30s`."""
    text = given.strip()
    try:
        seconds = parse_duration(f"{text}s" if text[-1:].isdigit() else text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return min(seconds, MAX_SECONDS)


def _parse_time(given: str) -> datetime:
    """A date and time with its zone, or `now`."""
    text = given.strip().upper()
    if text == "NOW":
        return datetime.now(UTC).replace(microsecond=0)
    advice = "Use a time like 2030-01-15T03:00Z or 2030-01-15T04:00+01:00, or `now`."
    try:
        moment = datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))
    except ValueError:
        raise click.BadParameter(f"{given[:40]!r} is not a time. {advice}") from None
    if not moment.tzinfo:
        raise click.BadParameter(f"{text!r} has no time zone. {advice}")
    if not 2000 <= moment.year < 3000:
        raise click.BadParameter(f"It cannot be from the year {moment.year}. {advice}")
    return moment.astimezone(UTC)


def parse_since(given: str) -> datetime:
    """`6h` before now, or a time."""
    if re.match(r"\s*\d{4}-", given):
        return _parse_time(given)
    try:
        seconds = min(parse_duration(given.strip().lower()), MAX_AGE)
    except ValueError as error:
        raise click.BadParameter(f"{error} Or give a time, like 2030-01-15T03:00Z.") from None
    return datetime.now(UTC) - timedelta(seconds=seconds)


class _Common(click.Option):
    """Its value is kept for `read_settings`, and not passed to the command."""

    def __init__(self, *names: str, **settings: Any) -> None:
        super().__init__(names, **settings, expose_value=False, callback=_keep)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        """Only the top help lists these, as they would bury a command's own."""
        return None if ctx.parent else super().get_help_record(ctx)


def _keep(ctx: click.Context, param: click.Parameter, value: Any) -> None:
    given = ctx.meta.setdefault(_GIVEN, {})
    if isinstance(value, tuple):
        value = (*given.get(param.name, ()), *value)
    if value:
        given[param.name] = value


_PATH = click.Path(path_type=Path)
_RANCHER_USE = click.Choice(["off", "read", "write"])
COMMON_OPTIONS = (
    _Common("--kubeconfig", type=click.Path(), help="Default: $KUBECONFIG or ~/.kube/config."),
    _Common("--context", metavar="NAME", help="The management cluster's context."),
    _Common(
        "--downstream-context",
        "downstream",
        metavar="NAME",
        multiple=True,
        help="A downstream cluster's context. Repeatable.",
    ),
    _Common("--all-contexts", is_flag=True, help="Try all other contexts as downstream clusters."),
    _Common(
        "--through-rancher",
        type=_RANCHER_USE,
        help="Use Rancher's proxy for downstream clusters. Default: read.",
    ),
    _Common("-n", "--namespace", metavar="NAME", help="Check only this Fleet workspace."),
    _Common(
        "--from",
        "dumps",
        type=click.Path(),
        multiple=True,
        help="Read a dump instead of a cluster. Repeatable.",
    ),
    _Common(
        "--captured-at", type=_parse_time, metavar="TIME", help="When the dump was saved, or `now`."
    ),
    _Common("--read-only", is_flag=True, help="Show fixes, but never apply them."),
    _Common("--audit-file", type=_PATH, help="The file in which runs are recorded."),
    _Common(
        "--runbooks",
        type=_PATH,
        metavar="DIR",
        multiple=True,
        help="Load more runbooks. Repeatable.",
    ),
    _Common(
        "--request-timeout",
        type=parse_seconds,
        metavar="DURATION",
        help="Time limit for a request and its retries. Default: 15s.",
    ),
    _Common("--config", type=_PATH, help="The config file to use."),
    _Common(
        "-o",
        "--output",
        type=click.Choice(["table", "json", "markdown"]),
        help="The output format.",
    ),
)
# Each is FLEETMEDIC_ and the name, and is read only where its flag is not given.
_ENVIRONMENT: dict[str, tuple[str, Callable[[str], Any]]] = {
    "context": ("CONTEXT", str),
    "downstream": ("DOWNSTREAM_CONTEXTS", lambda text: tuple(filter(None, text.split(",")))),
    "through_rancher": ("THROUGH_RANCHER", _RANCHER_USE),
    "namespace": ("NAMESPACE", str),
    # Whatever does not clearly say no means yes.
    "read_only": ("READ_ONLY", lambda text: text.lower() not in _FALSE),
    "audit_file": ("AUDIT_FILE", Path),
    "runbooks": ("RUNBOOKS", lambda text: tuple(map(Path, filter(None, text.split(os.pathsep))))),
    "request_timeout": ("REQUEST_TIMEOUT", parse_seconds),
    "config": ("CONFIG", Path),
}


def read_settings(*outputs: str) -> "Settings":
    """For the running command. `outputs` are the values of `-o` that it has, beside `table`."""
    from runbooks.core.config import Flags
    from tui.settings import Settings

    given = dict(click.get_current_context().meta.get(_GIVEN, {}))
    for key, (name, convert) in _ENVIRONMENT.items():
        if key not in given and (text := os.environ.get(f"FLEETMEDIC_{name}", "").strip()):
            try:
                given[key] = convert(text)
            except click.BadParameter as error:
                raise click.UsageError(f"$FLEETMEDIC_{name}: {error.message}") from None
    if given.get("output", "table") not in ("table", *outputs):
        choices = f"Use -o {' or -o '.join(outputs)}." if outputs else "Remove the option."
        raise click.UsageError(f"This command does not support -o {given['output']}. {choices}")
    if "captured_at" in given and "dumps" not in given:
        raise click.UsageError("--captured-at is the time of a dump. Add --from, or remove it.")
    return Settings(Flags(**given))
