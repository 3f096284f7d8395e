"""Reading kubeconfigs. live/test_like_kubectl.py compares the choices with kubectl's."""

import os

import pytest

from kube.errors import ConfigError, NoKubeconfig
from kube.kubeconfig import Kubeconfig

TOKEN = "plum-canary-4471"
CONFIG = f"""\
apiVersion: v1
kind: Config
current-context: prod
preferences: {{}}
clusters:
- name: main
  cluster:
    server: https://rancher.test/k8s/clusters/local/
users:
- name: me
  user:
    token: {TOKEN}
contexts:
- name: prod
  context: &prod {{cluster: main, user: me}}
- name: 2024
  context: {{<<: *prod, namespace: café, extensions: null}}
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8"):
        (tmp_path / "config").write_bytes(text.encode(encoding))
        return Kubeconfig.load(str(tmp_path / "config"))

    return loaded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_contexts(load, encoding):
    config = load(CONFIG.replace("\n", "\r\n"), encoding)
    assert (config.contexts, config.current) == (["2024", "prod"], "prod")
    context = config.select(None)
    assert (context.name, context.namespace) == ("prod", "default")
    assert context.server == "https://rancher.test/k8s/clusters/local"
    assert config.select("2024").namespace == "café"


def test_it_is_a_snapshot(load):
    config = load(CONFIG)
    load(CONFIG.replace("current-context: prod", "current-context: 2024").replace("local", "c-1"))
    assert (config.select().name, config.select().server[-5:]) == ("prod", "local")


def test_no_credential_is_printed(load):
    config = load(CONFIG)
    assert TOKEN not in f"{config!r} {config.select()!r} {config.select().user!r}"


def test_no_credential_goes_to_a_server_without_tls(load):
    assert load(CONFIG.replace("https:", "http:")).select().user.token == ""


def test_a_flag_may_be_spelt_the_old_way(load):
    text = CONFIG.replace("    server:", "    insecure-skip-tls-verify: Yes\n    server:")
    assert load(text).select().cluster.insecure_skip_tls_verify is True


def test_a_broken_entry_spoils_only_its_own_contexts(load):
    config = load(CONFIG + "- name: old\n  context: {cluster: [1]}\n")
    assert config.select().name == "prod"
    with pytest.raises(ConfigError, match="the context 'old' is malformed"):
        config.select("old")


def test_nothing_to_select(load):
    with pytest.raises(NoKubeconfig, match="--kubeconfig"):
        Kubeconfig.load(None)
    with pytest.raises(NoKubeconfig, match="It defines none"):
        load("").select()
    with pytest.raises(NoKubeconfig, match="--context: '2024', 'prod'"):
        load(CONFIG.replace("current-context: prod", "")).select()


def test_an_unreadable_file_is_not_skipped(load, tmp_path, monkeypatch):
    load(CONFIG)
    monkeypatch.setenv("KUBECONFIG", f"{tmp_path}{os.pathsep}{tmp_path}/config")
    for explicit in (None, str(tmp_path / "missing")):
        with pytest.raises(ConfigError, match="cannot be read") as caught:
            Kubeconfig.load(explicit)
        assert not isinstance(caught.value, NoKubeconfig)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("current-context: prod", "current-context: pord", "no context 'pord'.*'prod'"),
        ("kind: Config", "kind: Pod", "not a kubeconfig"),
        (CONFIG, TOKEN, "not a kubeconfig"),
        ("    token: ", '    token: "', r"config:\d+: not valid YAML"),
        ("    token", "\ttoken", "tab"),
        ("users:\n", "users: 3\nothers:\n", "users is not a list"),
        ("name: 2024", "name: prod", "'prod' is defined twice"),
        ("cluster: main", "cluster: gone", "cluster 'gone', which is not defined"),
        ("user: me}", "user: gone}", "user 'gone', which is not defined"),
        ("server: https://", "server: ftp://", "no valid server"),
        ("rancher.test", "rancher.test:port", "no valid server"),
        ("rancher.test", f"me:{TOKEN}@rancher.test", "credentials in its server URL"),
        ("    server", "    proxy-url: proxy.test\n    server", "bad proxy-url"),
        ("    server", "    certificate-authority: gone.pem\n    server", "gone.pem.*cannot be"),
        ("    server", "    certificate-authority-data: DATA+OMITTED!\n    server", "not base64"),
        ("    token", "    client-certificate-data: YQ==\n    token", "without its key"),
        ("    token", "    username: me\n    token", "both a token and a password"),
        ("    token", "    as-groups: [ops]\n    token", "but no user"),
        ("    token", "    auth-provider: {name: gcp}\n    token", "Use an exec plugin"),
        ("    token", "    exec: {command: login}\n    token", "apiVersion"),
        (TOKEN, f"[{TOKEN}]", r"malformed.*token"),
    ],
)
def test_a_mistake_is_named(load, old, new, words):
    with pytest.raises(ConfigError, match=words) as caught:
        load(CONFIG.replace(old, new)).select()
    assert TOKEN not in str(caught.value)
