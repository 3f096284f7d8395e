"""Given the same kubeconfig, kubectl and fleetmedic reach the same server as the same user."""

import base64
import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
import trustme
import yaml

from kube.errors import ConfigError, Forbidden, KubeError, Unauthorized, Unreachable
from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from kube.live.client import proxy_for
from tests.harness.controlplane import encoded, program, write_kubeconfig
from tests.harness.proxy import Proxy
from tests.kube.live.plugins import credential, plugin
from tests.kube.live.tunnel import tunnel_to


@pytest.fixture
def plane(management_plane):
    return management_plane


@pytest.fixture
def use(tmp_path, monkeypatch):
    def write(context):
        file = write_kubeconfig(tmp_path / "config", {"test": context})
        monkeypatch.setenv("KUBECONFIG", str(file))

    return write


def kubectl(*arguments):
    command = [program("kubectl"), *arguments, "-o", "json"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=120)
    return json.loads(done.stdout) if done.returncode == 0 else None


def agreed(explicit=None, name=None):
    """The server and the user, once kubectl is shown to have the same."""
    flags = [f"--kubeconfig={explicit or ''}", f"--context={name or ''}"]
    context = Kubeconfig.load(explicit).select(name)
    username = Connection(context, timeout=60).reader.username()
    assert kubectl("auth", "whoami", *flags)["status"]["userInfo"]["username"] == username
    [cluster] = kubectl("config", "view", "--minify", *flags)["clusters"]
    assert cluster["cluster"]["server"].rstrip("/") == context.server
    return context.server, username


def both_fail(error: type[KubeError], words):
    assert kubectl("auth", "whoami") is None
    with pytest.raises(error, match=words):
        Connection(Kubeconfig.load(None).select(), timeout=60).reader.username()


def test_the_first_file_wins(plane, tmp_path, monkeypatch):
    with Proxy(plane) as other:
        first = write_kubeconfig(tmp_path / "first", {"a": plane.context("alice")})
        contexts = {"b": other.context("bob"), "a": other.context("carol")}
        second = write_kubeconfig(tmp_path / "second", contexts)
        (tmp_path / "empty").touch()
        files = [tmp_path / "missing", "", tmp_path / "empty", first, second, first]
        monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, files)))
        assert agreed() == (plane.server, "alice")
        assert agreed(name="b") == (other.server, "bob")
        assert agreed(str(second), "a") == (other.server, "carol")


def test_entries_are_not_blended_and_paths_follow_their_file(plane, tmp_path, monkeypatch):
    (tmp_path / "users").mkdir()
    (tmp_path / "users" / "token").write_text(plane.tokens["bob"] + "\n")
    users = [{"name": "a", "user": {"tokenFile": "token"}}]
    (tmp_path / "users" / "config").write_text(yaml.safe_dump({"users": users}))
    context = plane.context()
    context["user"]["as"] = "carol"
    context["cluster"] = {"server": plane.server + "/", "certificate-authority": "ca.crt"}
    plane.ca.cert_pem.write_to_path(tmp_path / "ca.crt")
    write_kubeconfig(tmp_path / "rest", {"a": context})
    monkeypatch.setenv("KUBECONFIG", f"{tmp_path}/users/config{os.pathsep}{tmp_path}/rest")
    assert agreed() == (plane.server, "bob")


def test_the_file_in_the_home_folder_is_the_default(plane, home, monkeypatch):
    (home / ".kube").mkdir()
    write_kubeconfig(home / ".kube" / "config", {"a": plane.context("alice")})
    monkeypatch.setenv("KUBECONFIG", "")
    assert agreed() == (plane.server, "alice")


def test_a_rancher_prefix(plane, use):
    with Proxy(plane, prefix="/k8s/clusters/c-m-7x2") as rancher:
        use(rancher.context("alice"))
        assert agreed() == (rancher.server, "alice")
        use(rancher.context())
        assert Connection(Kubeconfig.load(None).select(), timeout=60).reader.find("namespaces")


def test_a_client_certificate_touches_no_file(plane, use, tmp_path, home, monkeypatch):
    use(plane.context("alice", certificate=True))
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))

    def files():
        paths = [*tmp_path.rglob("*"), *home.rglob("*")]
        return {path: path.stat().st_mtime_ns for path in paths}

    before = files()
    assert Connection(Kubeconfig.load(None).select(), timeout=60).reader.username() == "alice"
    assert files() == before
    assert agreed()[1] == "alice"


def test_which_credential_wins(plane, use, tmp_path):
    pair = plane.context("carol", certificate=True)["user"]
    pem = {name: base64.b64decode(data).decode() for name, data in pair.items()}
    (tmp_path / "both.pem").write_text("".join(pem.values()))
    (tmp_path / "token").write_text(plane.tokens["bob"])
    token = {"token": plane.tokens["alice"]}
    issuing = plugin(tmp_path, credential(token=plane.tokens["admin"]))
    certifying = credential(
        clientCertificateData=pem["client-certificate-data"], clientKeyData=pem["client-key-data"]
    )
    for user, expected in [
        ({"client-certificate": "both.pem", "client-key": "both.pem"}, "carol"),
        (token | {"tokenFile": "token"}, "bob"),
        (token | {"tokenFile": "missing"}, "alice"),
        (token | pair, "carol"),
        ({"exec": issuing}, "admin"),
        ({"exec": issuing | {"command": f"./{Path(issuing['command']).name}"}}, "admin"),
        ({"exec": issuing} | token, "alice"),
        ({"exec": issuing} | pair, "carol"),
        ({"exec": plugin(tmp_path, certifying)}, "carol"),
    ]:
        use(plane.context() | {"user": user})
        assert agreed()[1] == expected, sorted(user)


def test_a_plugin_is_told_the_same(plane, use, tmp_path):
    told = tmp_path / "told"
    script = f'printf "%s\\0" "$1 $REGION" "$KUBERNETES_EXEC_INFO" >> "{told}"\n'
    entry = plugin(tmp_path, script + credential(token=plane.tokens["bob"]))
    entry |= {"args": ["a b"], "env": [{"name": "REGION", "value": "eu"}]}
    context = plane.context() | {"user": {"exec": entry | {"provideClusterInfo": True}}}
    extension = {"name": "client.authentication.k8s.io/exec", "extension": {"audience": 7}}
    context["cluster"]["extensions"] = [extension]
    use(context)
    assert agreed()[1] == "bob"
    our_arguments, ours, their_arguments, theirs, _ = told.read_text().split("\0")
    assert our_arguments == their_arguments == "a b eu"
    assert json.loads(ours) == json.loads(theirs)


def test_impersonation(plane, use):
    extra = {"example.com/team name": ["a", "b"]}
    mask = {"as": "zoë", "as-uid": "42", "as-groups": ["ops", "on, call"], "as-user-extra": extra}
    with Proxy(plane) as proxy:
        context = proxy.context()
        use(context | {"user": context["user"] | mask})
        assert agreed()[1] == "zoë"
        theirs = kubectl("auth", "whoami")["status"]
    assert json.loads(proxy.calls[0].answer.body)["status"] == theirs
    assert theirs["userInfo"]["extra"] == extra
    use(plane.context() | {"user": plane.context("alice")["user"] | {"as": "admin"}})
    both_fail(Forbidden, "cannot impersonate")


def test_whom_to_trust(plane, use):
    trusted = plane.context()["cluster"]
    stranger = {"certificate-authority-data": encoded(trustme.CA().cert_pem)}
    insecure = {"insecure-skip-tls-verify": True}
    for cluster in (trusted | stranger, trusted | {"tls-server-name": "other.test"}):
        use(plane.context() | {"cluster": cluster})
        both_fail(Unreachable, "certificate is not trusted")
    use(plane.context() | {"cluster": {"server": plane.server}})
    both_fail(Unreachable, "certificate is not trusted")
    use(plane.context() | {"cluster": trusted | insecure})
    both_fail(ConfigError, "Remove one")
    use(plane.context() | {"cluster": {"server": plane.server} | insecure})
    assert agreed()[1] == "admin"


def test_unusable_credentials(plane, use, tmp_path):
    pair = plane.context("alice", certificate=True)["user"]
    other_key = plane.context("bob", certificate=True)["user"]["client-key-data"]
    for user, error, words in [
        ({"token": "wrong"}, Unauthorized, "rejected the credentials"),
        ({"token": "two\nlines"}, Unauthorized, "line break"),
        ({"tokenFile": "missing"}, Unauthorized, "Check tokenFile"),
        (pair | {"client-key-data": other_key}, ConfigError, "matching"),
        ({"exec": plugin(tmp_path, "exit 1")}, Unauthorized, "exit code 1"),
    ]:
        use(plane.context() | {"user": user})
        both_fail(error, words)


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxy_in_the_kubeconfig_overrides_no_proxy(plane, use, monkeypatch, scheme):
    monkeypatch.setenv("NO_PROXY", "*")
    context = plane.context()
    with tunnel_to(plane.port) as (address, requests):
        context["cluster"]["proxy-url"] = f"{scheme}://{address}"
        use(context)
        assert agreed()[1] == "admin"
    assert len(requests) == 2
    both_fail(Unreachable, "through the proxy: connection refused")


def test_a_proxy_in_the_environment_and_another_server_name(plane, use, monkeypatch):
    with tunnel_to(plane.port) as (address, requests):
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@{address}")
        context = plane.context()
        use(context)
        assert agreed()[1] == "admin"
        assert requests == []  # Loopback is never proxied.
        context["cluster"] |= {"server": "https://api.test:6443", "tls-server-name": "localhost"}
        use(context)
        assert agreed()[1] == "admin"
    assert len(requests) == 2
    for request in requests:
        assert request.startswith(b"CONNECT api.test:6443 ")
        assert base64.b64encode(b"me:p@ss") in request


@pytest.mark.parametrize(
    ("server", "no_proxy", "proxied"),
    [
        ("https://api.corp.test", "", True),
        ("https://api.corp.test", "other.test, corp.test", False),
        ("https://api.corp.test/k8s/clusters/local", "*.corp.test:443", False),
        ("https://api.corp.test:6443", "corp.test:443", True),
        ("https://mycorp.test", "corp.test", True),
        ("https://corp.test", ".corp.test", True),
        ("https://192.0.2.7:6443", "192.0.2.0/24", False),
        ("http://api.corp.test", "", False),
    ],
)
def test_no_proxy(use, monkeypatch, server, no_proxy, proxied):
    monkeypatch.setenv("https_proxy", "proxy.test:3128")
    monkeypatch.setenv("no_proxy", no_proxy)
    use({"cluster": {"server": server}, "user": {}})
    assert proxy_for(Kubeconfig.load(None).select()) == "http://proxy.test:3128" * proxied
