"""Credentials that fail, hang, expire or want the terminal."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from kube.errors import Unauthorized
from tests.harness.proxy import Proxy
from tests.kube.live.objects import CANARY
from tests.kube.live.plugins import credential, plugin, runs


@pytest.fixture
def proxy(management_plane):
    with Proxy(management_plane) as running:
        yield running


@pytest.fixture
def tokens(management_plane):
    return management_plane.tokens


@pytest.fixture
def reader_for(proxy, reach):
    return lambda user, **options: reach(proxy.context() | {"user": user}, **options).reader


def first_and_later(folder, first, later):
    return plugin(
        folder, f'if [ $(wc -l < "{folder}/runs") -eq 1 ]; then {first}; else {later}; fi'
    )


def test_a_token_file_may_be_rotated(reader_for, tokens, tmp_path):
    reader = reader_for({"tokenFile": "token"})
    for user in ("alice", "bob"):
        (tmp_path / "token").write_text(tokens[user] + "\r\n")
        assert reader.username() == user
    (tmp_path / "token").unlink()
    assert reader.username() == "bob"


def test_an_oidc_token_is_used_as_it_is(reader_for, tokens):
    provider = {"name": "oidc", "config": {"id-token": tokens["bob"]}}
    assert reader_for({"auth-provider": provider}).username() == "bob"


def test_a_plugin_runs_once_while_its_token_lasts(reader_for, tokens, tmp_path):
    soon = (datetime.now(UTC) + timedelta(minutes=3)).isoformat()
    script = credential(token=tokens["bob"], expirationTimestamp=soon)
    reader = reader_for({"exec": plugin(tmp_path, script)})
    assert runs(tmp_path) == 0
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: reader.username(), range(8))) == {"bob"}
    assert runs(tmp_path) == 1


def test_an_expired_token_is_renewed(reader_for, tokens, tmp_path):
    expiring = credential(token=tokens["alice"], expirationTimestamp="2020-01-01T00:00:00Z")
    entry = first_and_later(tmp_path, expiring, credential(token=tokens["bob"]))
    reader = reader_for({"exec": entry})
    assert [reader.username() for _ in range(3)] == ["alice", "bob", "bob"]


def test_a_revoked_token_is_renewed(reader_for, tokens, tmp_path):
    entry = first_and_later(tmp_path, credential(token="revoked"), credential(token=tokens["bob"]))
    assert reader_for({"exec": entry}).username() == "bob"


def test_a_plugin_that_does_not_help_is_left_alone(reader_for, tmp_path):
    reader = reader_for({"exec": plugin(tmp_path, credential(token="revoked"))})
    for _ in range(5):
        with pytest.raises(Unauthorized, match="rejected the credentials"):
            reader.username()
    assert runs(tmp_path) == 2


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (f"echo 'session over, password={CANARY}' >&2; exit 3", "exit code 3: session over"),
        (f"echo {CANARY}", "did not print an ExecCredential"),
        (credential(), "neither a token"),
        (credential("client.authentication.k8s.io/v1alpha1", token=CANARY), "apiVersion"),
        ("echo 'Open the login page' >&2; sleep 600", "did not finish in 1s: Open the login page"),
    ],
)
def test_without_credentials_nothing_is_sent(reader_for, proxy, tmp_path, script, words):
    reader = reader_for({"exec": plugin(tmp_path, script)}, timeout=1)
    for _ in range(3):
        with pytest.raises(Unauthorized, match=words) as caught:
            reader.version()
    assert CANARY not in str(caught.value)
    assert (runs(tmp_path), proxy.calls) == (1, [])


def test_a_hanging_plugin_ends_with_its_children(reader_for, tmp_path):
    os.mkfifo(tmp_path / "held")
    held = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    entry = plugin(tmp_path, f'(echo started; sleep 600) > "{tmp_path}/held" &\nwait')
    with pytest.raises(Unauthorized, match="did not finish"):
        reader_for({"exec": entry}, timeout=1).version()
    os.set_blocking(held, True)
    with os.fdopen(held) as pipe:
        assert pipe.read() == "started\n"  # The pipe ends only once its writer is gone.


def test_a_missing_plugin_gives_its_hint(reader_for, tmp_path):
    entry = plugin(tmp_path, "") | {"command": "./absent", "installHint": "Ask the platform team."}
    with pytest.raises(Unauthorized, match=r"cannot be run .* Ask the platform team"):
        reader_for({"exec": entry}).version()


@pytest.mark.parametrize(
    ("mode", "offered", "lent"),
    [
        ("Never", True, False),
        ("IfAvailable", False, False),
        ("IfAvailable", True, True),
        ("Always", True, True),
    ],
)
def test_the_terminal_is_lent_only_when_wanted(
    reader_for, tokens, tmp_path, capfd, mode, offered, lent
):
    runs_seen = []

    @contextmanager
    def terminal():
        runs_seen.append(runs(tmp_path))
        yield
        runs_seen.append(runs(tmp_path))

    script = f'echo Password: >&2; echo "$KUBERNETES_EXEC_INFO" > "{tmp_path}/told"\n'
    entry = plugin(tmp_path, script + credential(token=tokens["bob"]), mode)
    assert reader_for({"exec": entry}, terminal=terminal if offered else None).username() == "bob"
    assert runs_seen == ([0, 1] if lent else [])
    assert ("Password:" in capfd.readouterr().err) == lent
    assert json.loads((tmp_path / "told").read_text())["spec"]["interactive"] == lent


def test_a_plugin_that_needs_a_terminal_is_not_run_without_one(reader_for, tmp_path):
    with pytest.raises(Unauthorized, match="needs a terminal"):
        reader_for({"exec": plugin(tmp_path, "", "Always")}).version()
    assert runs(tmp_path) == 0
