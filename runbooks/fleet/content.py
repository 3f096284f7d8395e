"""Whether a Content is damaged, or an agent hashed it wrongly.

Some agents hash only what their JSON decoder has read, which at certain sizes leaves out the
final newline. A Content may hold Secret manifests, so only hashes and a size leave this module.
"""

import base64
import gzip
import hashlib
import io
import re
import zlib
from typing import NamedTuple, TypedDict

from kube.objects import Object, Ref, ref_of
from kube.text.redaction import MARK
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, values_at

MAX_UNPACKED_BYTES = 256 << 20

# Up to Fleet 0.9 the message has the hashes in the form of a Content's name.
_COMPLAINT = re.compile(r"content does not match hash got (?:s-)?([0-9a-f]{61,64})\b")
_messages = values_at("status.conditions[].message")


class ContentProof(TypedDict):
    verdict: str
    content: str
    size: int | None
    expected: str | None
    actual: str | None
    reported: str | None


class _Measured(NamedTuple):
    expected: str
    size: int | None = None
    whole: str | None = None
    without_last_byte: str | None = None


def content_proof(reader: CachedReader, *, deployment: Object) -> ContentProof:
    """Hashes a BundleDeployment's Content. Unknown where its data is left out, as in a snapshot.

    The `verdict` is `agent-bug` (intact, and the agent reports the hash of all but the last byte),
    `damaged`, `intact`, `missing`, or `not-stored` (OCI storage or a HelmOp). Also the `content`'s
    name, its unpacked `size`, and the `expected`, `actual` and `reported` hashes, where known.
    """
    identifier = dig(deployment, "spec", "deploymentID")
    if not isinstance(identifier, str) or not (name := identifier.partition(":")[0]):
        raise Unknown(f"BundleDeployment {ref_of(deployment).path} has no deploymentID")
    complaints = (_COMPLAINT.search(str(message)) for message in _messages(deployment))
    reported = next((found[1] for found in complaints if found), None)
    proof = ContentProof(
        verdict="missing", content=name, size=None, expected=None, actual=None, reported=reported
    )
    spec = deployment["spec"]
    if spec.get("ociContents") or spec.get("helmChartOptions") is not None:
        return proof | {"verdict": "not-stored"}
    measured = reader.once(("content", name), lambda: _measure(name, reader))
    if measured is None:
        return proof
    if not measured.whole or not measured.whole.startswith(measured.expected):
        verdict = "damaged"
    elif reported and reported == measured.without_last_byte:
        verdict = "agent-bug"
    else:
        verdict = "intact"
    return proof | {
        "verdict": verdict,
        "size": measured.size,
        "expected": measured.expected,
        "actual": measured.whole,
    }


def _measure(name: str, reader: CachedReader) -> _Measured | None:
    if (content := reader.get(Ref(names.CONTENTS, "", name))) is None:
        return None
    packed = content.get("content")
    if not isinstance(packed, str) or packed == MARK:
        raise Unknown(f"the data of Content {name} is not here; snapshots and most dumps omit it")
    expected = str(content.get("sha256sum") or name.removeprefix("s-"))
    digest, size, last = hashlib.sha256(), 0, b""
    try:
        with gzip.open(io.BytesIO(base64.b64decode(packed))) as file:
            while chunk := file.read(1 << 20):
                digest.update(last + chunk[:-1])
                size, last = size + len(chunk), chunk[-1:]
                if size > MAX_UNPACKED_BYTES:
                    limit = MAX_UNPACKED_BYTES >> 20
                    raise Unknown(f"Content {name} unpacks to more than {limit} MiB")
    except (EOFError, OSError, ValueError, zlib.error):
        return _Measured(expected)
    short = digest.hexdigest()
    digest.update(last)
    return _Measured(expected, size, digest.hexdigest(), short)
