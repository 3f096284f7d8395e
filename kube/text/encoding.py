"""The one place where the bytes of a file become text."""

import codecs
import json
import math
import re
from typing import NamedTuple

# Left free, the library reads `münchen` as `m³nchen`. The names are those that a warning gives.
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
    "utf_32": "UTF-32",
    "utf_32_le": "UTF-32",
    "utf_32_be": "UTF-32",
    "cp1252": "Windows-1252",
}
_ASCII = re.compile(r"[\x01-\x7f]")
# A log that was emptied while it was open starts with a hole.
_HOLE = re.compile(rb"\A\0{4,}")


class Decoded(NamedTuple):
    """`assumed` names the encoding if it is a guess: neither UTF-8, nor stated by a BOM."""

    text: str
    assumed: str


def file_text(raw: bytes) -> Decoded | None:
    """YAML or JSON with `\\n` line ends, or None if the bytes are not such text."""
    from charset_normalizer import from_bytes

    # Without a threshold, since keys and certificates look like noise to the library.
    # Ranking human languages would take half the time, and decide nothing among these encodings.
    matches = from_bytes(
        raw.removeprefix(codecs.BOM_UTF8),
        cp_isolation=list(_ENCODINGS),
        threshold=math.inf,
        language_threshold=1,
        preemptive_behaviour=False,
    )
    # It ranks by how the letters look, which in a short file can put nonsense before valid UTF-8.
    ranked = sorted(matches, key=lambda each: each.encoding != "utf_8")
    match = next((each for each in ranked if _is_data(str(each))), None)
    if match is None:
        return None
    text = str(match)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with `cat` bring a mark each.
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n")
    is_certain = match.bom or match.encoding == "utf_8"
    return Decoded(text, "" if is_certain else _ENCODINGS[match.encoding])


def _is_data(text: str) -> bool:
    return "\0" not in text and (not text or bool(_ASCII.search(text)))


def output_text(raw: bytes) -> str:
    """What a program wrote, such as a log. It is Unicode, and may hold any stray bytes.

    Each of those shows as U+FFFD. A guess would let one of them spoil every other line.
    """
    raw = _HOLE.sub(b"", raw)
    return raw.decode(json.detect_encoding(raw), errors="replace").replace("\r\n", "\n")
