"""The second wall: the one redactor and control-character filter for all that is shown or stored.

Every pattern starts at a fixed word or at the edge of one, or is bounded, so time stays linear.
"""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from kube.text.assignments import HOLDS_NOTHING, OBJECT_PATH, mask_assignments, mask_credentials
from kube.text.patterns import MARK as MARK
from kube.text.patterns import SECRET_FLAG, lazy
from kube.text.patterns import is_secret_name as is_secret_name
from kube.text.quoted import mask_diffs, mask_quoted, mask_refused

_DROPPED = re.compile(r"\x1b\[[0-9;]{0,40}m|\r(?=\n|\Z)")
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)

_FLAG = lazy(SECRET_FLAG)
# An object's name has no capital letter, and a random token does.
_TOKENS = r"""(?<![A-Za-z0-9])(?:
      eyJ[\w-]{8,}+(?:\.[\w-]*+){0,4} | H4sI[\w+/=-]{12,}
    | (?:gh[pousr]_|github_pat_|dckr_pat_|AIza|ATBB|xox[abprs]-(?=\d))[\w-]{12,}
    | (?:gl(?:pat|dt|rt|ptt)-|xox[abprs]-|hvs\.|ya29\.)(?=[\w-]{0,80}[A-Z_])[\w-]{12,}
    | (?:[sr]k_(?:live|test)_|whsec_|AGE-SECRET-KEY-|pypi-AgE)[\w-]{12,} | npm_[A-Za-z0-9]{36}
    | SG\.[\w-]{22}\.[\w-]{43}
    | (?:AKIA|ASIA)[A-Z0-9]{16}
    | (?:token|kubeconfig)-[a-z0-9-]{3,40}:[a-z0-9]{20,}
    | K10[0-9a-f]{64}::[\w:.-]+
    | (?<!-)c-[0-9a-f]{40,}
    ) | ZXlK[\w+/=-]{12,}"""
_ELEMENT = re.compile(r"<([\w.:-]{1,60})>([^<]++)(?=</)")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{20,}={0,2}")
_URL = re.compile(r"(\w+://)([^/?#]*@)?([^/?#]*)(.*)", re.DOTALL)
_HOST = re.compile(r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?")


def _element(found: re.Match[str]) -> str:
    is_secret = is_secret_name(found[1]) and not HOLDS_NOTHING.fullmatch(found[2])
    return f"<{found[1]}>{MARK}" if is_secret else found[0]


def _encoded(found: re.Match[str]) -> str:
    """Base64 is as secret as the text inside it."""
    digits = found[0].rstrip("=")
    try:
        inside = base64.b64decode(digits + "==").decode()
    except ValueError:
        return found[0]
    return found[0] if _redact(inside) == inside else MARK


def _hide(pattern: str) -> Callable[[str], str]:
    """Replace each match, but for what its group `keep` holds."""
    compiled = lazy(pattern)
    replacement = r"\g<keep>" + MARK if "(?P<keep>" in pattern else MARK
    return lambda text: compiled().sub(replacement, text)


# Each step runs only on text that holds its hint, which keeps ordinary text cheap.
_STEPS: tuple[tuple[str, Callable[[str], str]], ...] = (
    (
        "PRIVATE KEY",
        _hide(r"""-----BEGIN[A-Z0-9 ]{0,30}PRIVATE[ ]KEY
                  (?s:.*?)(?:-----END[A-Z0-9 ]{1,50}-----|\Z)"""),
    ),
    (" Body", _hide(r'(?P<keep>(?:Request|Response)[ ]Body(?:"|:)[ ]?)(?:.*=<(?:\n\t.*)+|.+)')),
    ("  |", _hide(r"\b[0-9a-f]{8}[ ]{2}(?:[0-9a-f]{2}[ ]{1,2}){1,16}[ ]*+\|.*")),
    ("@@ -", mask_diffs),
    (" value: ", mask_refused),
    (" value: ", mask_quoted),
    ("{", mask_quoted),
    ("map[", mask_quoted),
    (
        "@",
        _hide(r"""(?P<keep>://)(?!git@)
                  (?:[^\s/"]+ | [^\s/:@"\[]{1,256}:(?!\d+/)[^\s"@]{1,256})(?=@(?!sha\d+:))"""),
    ),
    # A password that starts as a port does, or holds a space.
    (
        "@",
        _hide(r"""(?P<keep>://)
                  (?: [\w-]{1,64}:\d{1,64}/[^\s"@]{0,256}+(?=@(?!sha\d+:|v?\d))
                    | [\w.%-]{1,64}:(?!\d+\b)[^\s"@]{1,64}+(?:[ ][^\s"@:]{1,64}+){1,4}(?=@\w) )"""),
    ),
    ("@", mask_credentials),
    (
        "hook",
        _hide(r"""(?P<keep>hooks\.slack\.com/[a-z]{1,20}/ | discord(?:app)?\.com/api/webhooks/
                         | \.office\.com/webhookb2/)[\w/@-]+"""),
    ),
    (
        "curl ",
        _hide(r"""(?P<keep>\bcurl(?:[ ][^\s|;]{1,300}+){0,12}?[ ](?:-u[ ]?|--user[ =])["']?)
                  (?:(?<=')[^':\n]{1,256}+:[^'\n]++ | (?<=")[^":\n]{1,256}+:[^"\n]++
                    | [^\s:"']{1,256}+:[^\s"']++)"""),
    ),
    ("</", lambda text: _ELEMENT.sub(_element, text)),
    (
        "=",
        _hide(r"""(?P<keep>(?:[?&]|\\u0026)(?i:setup|key|code|jwt|sig|[\w-]{0,20}signature)=)
                  [^\s&"'\\]+"""),
    ),
    ("cluster id", _hide(r"(?P<keep>cluster[ ]id[ ]')(?!\[redacted)[^'\s]+")),
    ("/v3/import/", _hide(r"(?P<keep>/v3/import/)[\w-]+")),
    (
        " ",
        _hide(r"""(?P<keep>\b(?:[Bb]earer|Basic)[ ])
                  (?![A-Za-z][a-z]{0,14}(?![\w.~+/-]))[\w.~+/-]{6,}=*"""),
    ),
    ("", _hide(_TOKENS)),
    (":", mask_assignments),
    ("=", mask_assignments),
    ("--", mask_assignments),
    # One line of a key, as a log hands it out.
    ("", _hide(r"(?m)^(?=.{0,75}[A-Z])(?=.{0,75}[g-z])[A-Za-z0-9+/]{64,76}$")),
    ("", lambda text: _BASE64.sub(_encoded, text)),
)
# How a secret of several lines starts, and what its further lines look like.
_BLOCKS = (
    (
        re.compile(r"BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY"),
        re.compile(r"\s*+(?:[\w-]+: )?[\w+/=,-]*+\s*"),
    ),
    (re.compile(r'(?:Request|Response) Body" body=<'), re.compile(r"\t.*")),
    (re.compile(r"@@ -[\d,]{1,20} \+[\d,]{1,20} @@\Z"), re.compile(r"\t?[-+ ] .*")),
)


def _redact(text: str) -> str:
    done = set()
    for hint, step in _STEPS:
        if hint in text and step not in done:
            text = step(text)
            done.add(step)
    return text


def redact_text(text: str) -> str:
    """Text without secrets, and without characters that steer a terminal."""
    return _clean_short(text) if len(text) < 200 else _clean(text)


def without_controls(text: str) -> str:
    """Text without characters that steer a terminal. This is all that a name or an id needs."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", _DROPPED.sub("", text))


def _clean(text: str) -> str:
    text = without_controls(text)
    # A mark can complete another pattern; a second call must find nothing left.
    for _ in range(4):
        text, before = _redact(text), text
        if text == before:
            break
    return text


# Field names, object names and states repeat thousands of times.
_clean_short = lru_cache(maxsize=8192)(_clean)


def redact_lines(lines: Iterable[str]) -> Iterator[str]:
    """`redact_text` line for line, where a key or a logged body can span several."""
    return map(redact_text, without_blocks(lines))


def without_blocks(lines: Iterable[str]) -> Iterator[str]:
    """Hides the lines that only an earlier line shows to be secret."""
    inside: re.Pattern[str] | None = None
    for line in lines:
        if inside and inside.fullmatch(line):
            yield MARK
            continue
        inside = next((rest for start, rest in _BLOCKS if start.search(line)), None)
        yield line


def mask(value: Any, text: Callable[[str], str] = lambda _: MARK) -> Any:
    """The same shape with every string and number hidden. What is empty stays empty."""
    if isinstance(value, dict):
        return {key: mask(item, text) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask(item, text) for item in value]
    if value is None or value == "" or isinstance(value, bool):
        return value
    return text(value) if isinstance(value, str) else MARK


def redact(value: Any) -> Any:
    """A copy of JSON data with `redact_text` applied, and with values hidden for their names."""
    if isinstance(value, str):
        return redact_text(value)
    if isinstance(value, dict):
        return {redact(key): redact(_field(value, key)) for key in value}
    if isinstance(value, list | tuple):
        return [
            redact(_hidden(item) if isinstance(flag, str) and _FLAG().fullmatch(flag) else item)
            for flag, item in zip([None, *value], value, strict=False)
        ]
    return value


def _field(holder: dict[Any, Any], key: Any) -> Any:
    value = holder[key]
    name = holder.get("name") if key == "value" else key
    if not isinstance(name, str) or not is_secret_name(name):
        return value
    # Such a mapping refers to a Secret, as a pod's volume does, or is about the object so named.
    if isinstance(value, dict) and (name.lower().endswith("secret") or OBJECT_PATH.fullmatch(name)):
        return value
    return _hidden(value)


def _hidden(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: item if str(key).endswith(("ecretName", "okenName")) else _hidden(item)
            for key, item in value.items()
        }
    return mask(value, lambda text: text if HOLDS_NOTHING.fullmatch(text) else MARK)


def redact_address(url: str) -> str:
    """The host is no secret, even if it reads like one, as `auth:6443` does. The rest may be."""
    found = _URL.fullmatch(url)
    if not (found and _HOST.fullmatch(found[3])):
        return redact_text(url)
    scheme, credentials, host, rest = found.groups()
    return scheme + (f"{MARK}@" if credentials else "") + without_controls(host) + redact_text(rest)
