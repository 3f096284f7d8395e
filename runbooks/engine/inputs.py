"""Checks what an engineer types before any template sees it."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from kube.text.redaction import redact_text
from runbooks.core.errors import UserError, suggest
from runbooks.format.runbook import Input, Runbook
from runbooks.language import patterns
from runbooks.language.addresses import is_loopback

MAX_LENGTH = 1000

_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_HOST = rf"(?i:{_LABEL}(?:\.{_LABEL})*\.?|\[[0-9a-f:.]+\])(?::\d{{1,5}})?"
_FORMS = {
    "image": (
        rf"(?:{_HOST}/)?[a-z0-9][a-z0-9._/-]*(?::\w[\w.-]{{0,127}})?(?:@sha256:[0-9a-f]{{64}})?",
        "an image, such as registry.example.com/team/app:v1.2.3",
    ),
    "name": (rf"{_LABEL}(?:\.{_LABEL})*", "a name of lower-case letters, digits, dots and dashes"),
    "number": (r"-?\d{1,15}", "a whole number"),
    "quantity": (r"\d{1,15}(?:\.\d{1,9})?(?:[KMGT]i|[mkMGT])?", "a quantity, such as 512Mi"),
}


def checked_inputs(runbook: Runbook, given: Mapping[str, str]) -> dict[str, str]:
    """What `--set` gave. Raises UserError."""
    values = {}
    for name, text in given.items():
        if name not in runbook.inputs:
            advice = suggest(name, runbook.inputs)
            raise UserError(f"{runbook.id} has no input `{name[:80]}`. {advice}")
        try:
            values[name] = checked(runbook.inputs[name], text)
        except ValueError as problem:
            raise UserError(f"--set {name} is refused: {problem}") from None
    return values


def checked(wanted: Input, text: str) -> str:
    """Raises ValueError with the reason. The value is never quoted, as it may hold a secret."""
    value = text.strip()
    if not value or len(value) > MAX_LENGTH or not value.isprintable():
        raise ValueError(f"write one line of 1 to {MAX_LENGTH} printable characters.")
    if wanted.type == "url":
        value = _url(value)
    if redact_text(value) != value:
        raise ValueError("it looks like a secret, and fleetmedic takes none. Leave that part out.")
    if (form := _FORMS.get(wanted.type)) and not re.fullmatch(form[0], value, re.ASCII):
        raise ValueError(f"write {form[1]}.")
    if wanted.pattern and not patterns.search(f"^(?:{wanted.pattern})$", value):
        raise ValueError(f"it must match {wanted.pattern}")
    return value


def _url(value: str) -> str:
    if is_loopback(value):
        raise ValueError(
            "that is a loopback address, which every pod would take for itself."
            " Write the address that other machines use."
        )
    if not re.fullmatch(rf"(?i:https)://{_HOST}(?:/[\w./~%-]*)?", value, re.ASCII):
        raise ValueError("write https:// and a host, such as https://rancher.example.com.")
    try:
        if urlsplit(value).port == 0:
            raise ValueError
    except ValueError:
        raise ValueError("its host or port is not valid. Check it.") from None
    return "https" + value[len("https") :].rstrip("/")
