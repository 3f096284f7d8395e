import base64
import gzip
import hashlib

import pytest

from runbooks.core.errors import Unknown
from runbooks.fleet import content
from runbooks.fleet.secrets import redact_object
from tests.runbooks.fleet.objects import call, deployment, fleet

DATA = b'{"resources":[{"content":"hunter2"}]}'.ljust(512) + b"\n"


def sha(data):
    return hashlib.sha256(data).hexdigest()


def packed(data):
    return base64.b64encode(gzip.compress(data)).decode()


def prove(got=None, data=DATA, spec=None, change=lambda obj: obj, **fields):
    name = f"s-{sha(data)}"[:63]
    stored = fleet("Content", name, **{"content": packed(data), "sha256sum": sha(data)} | fields)
    message = f"content does not match hash got {got}, expected {sha(data)}" if got else None
    failing = deployment(
        "web",
        spec={"deploymentID": f"{name}:abc", **(spec or {})},
        conditions=[{"type": "Ready"}, {"type": "Deployed", "message": message}],
    )
    return call("content_proof", [change(stored)], deployment=failing)


@pytest.mark.parametrize("data", [DATA, bytes(1 << 20) + b"\n", bytes(2_096_640) + b"\n"], ids=len)
def test_the_hash_of_all_but_the_last_byte_proves_the_agents_bug(data):
    proof = prove(sha(data[:-1]), data)
    assert (proof["verdict"], proof["size"], proof["actual"]) == ("agent-bug", len(data), sha(data))
    assert "hunter2" not in str(proof)


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ({}, "intact"),
        ({"got": sha(b"an earlier Content")}, "intact"),
        ({"sha256sum": None}, "intact"),
        ({"got": sha(DATA[:-1]), "content": packed(DATA[:-1])}, "damaged"),
        ({"got": "s-" + sha(b"{}")[:61], "content": packed(b"{}"), "sha256sum": None}, "damaged"),
        ({"content": packed(DATA)[:-12]}, "damaged"),
        ({"content": "é"}, "damaged"),
        ({"spec": {"deploymentID": "s-gone:abc"}}, "missing"),
        ({"spec": {"deploymentID": "s-gone:abc", "ociContents": True}}, "not-stored"),
        ({"spec": {"deploymentID": "s-gone:abc", "helmChartOptions": {}}}, "not-stored"),
    ],
)
def test_look_alikes(case, verdict):
    assert prove(**case)["verdict"] == verdict


@pytest.mark.parametrize(
    "case", [{"change": redact_object}, {"content": None}, {"spec": {"deploymentID": None}}]
)
def test_without_the_data_nothing_is_proved(case):
    with pytest.raises(Unknown):
        prove(sha(DATA[:-1]), **case)


def test_unpacking_has_a_limit(monkeypatch):
    monkeypatch.setattr(content, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(Unknown, match="more than 1 MiB"):
        prove(data=bytes(2 << 20))
