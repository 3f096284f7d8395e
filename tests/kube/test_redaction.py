import base64
import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kube.text.redaction import redact, redact_lines, redact_text
from runbooks.fleet.secrets import redact_object

CANARY = "c4naryV4lue"
MASKED = '"[redacted]"'


def b64(text):
    return base64.b64encode(text.encode()).decode()


JWT = ".".join(b64(part).rstrip("=") for part in ('{"alg":"RS256"}', '{"sub":"import"}', "signed"))
KEY_LINE = b64("not really a key, but as long as a line of one..")
KEY = f"-----BEGIN RSA PRIVATE KEY-----\n{KEY_LINE}\nc2hvcnQ=\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    "template",
    [
        "clone https://bob:<>@git.example.com/a.git failed",
        "clone https://<>@git.example.com/a.git",
        "clone https://bob:p@<>@git.example.com/a.git",
        "clone https://bob:a/<>@git.example.com/a.git",
        "clone https://bob@corp.example:<>@git.example.com/a.git",
        "oci://robot$ci:<>@registry.example.com/charts",
        "HTTPS_PROXY=bob:<>@proxy.example.com:3128",
        "GET https://git.example.com/a?ref=main&private_token=<>&x=1",
        "https://s3.example.com/a?X-Amz-Credential=<>&X-Amz-Signature=<>",
        "https://blob.example.com/a?sv=1\\u0026sig=<>",
        "open https://rancher.example.com/dashboard/?setup=<> to log in",
        "kubectl apply -f https://rancher.example.com/v3/import/<>_c-m-abc.yaml",
        "Bootstrap Password: <>",
        "password=<>",
        "password = '<> and more'",
        "  password: plain words <>",
        "password: |\n  first\n  <>\n",
        "password:   <>",
        "password: [<>]",
        "DB_PASS=<> ./run",
        "CATTLE_TOKEN=<>",
        "AWS_SECRET_ACCESS_KEY=<>",
        "clientSecret: <>",
        "the token: <> was refused",
        '{"level":"info","apiKey":"<>"}',
        '{"password":"a\\"<>"}',
        'msg="got {\\"password\\":\\"<>\\"}"',
        '{"name":"CATTLE_TOKEN","value":"<>"}',
        "- name: CATTLE_BOOTSTRAP_PASSWORD\n  value: <>",
        "{Name:API_TOKEN Value:<> ValueFrom:nil}",
        "client-key-data: <>",
        "clientRandom=<>",
        "fleet apply --username <> --password-file /etc/password",
        "agent --token=<>",
        "Authorization: Basic <>",
        'curl -H "Authorization: Bearer <>"',
        "sent Bearer <> upstream",
        "ghp_<>0123456789",
        "glpat-<>0123456789",
        'I1225 request.go:1212] Response Body: {"anything":"<>"}',
        "I1225 request.go:1212] Request Body: <>",
        '"Response Body" body="<>"',
        '"Response Body" body=<\n\t<>\n >',
        "00000010  63 34 6e 61 72 79 56 34  6c 75 65 00 00 00 00 00  |<>.....|",
        'configmap.v1 shop/db modified {"data":{"dsn":"<>"}}',
        'configmap.v1 shop/db modified {"data":{"dsn":"<>',
        'msg="a modified {\\"spec\\":{\\"x\\":[\\"q\\\\\\"}<>\\"]}}"',
        'cannot patch "db": "" is invalid: patch: Invalid value: "{\\"data\\":{\\"a\\":\\"<>\\"}}"',
        'cannot patch: patch: [{"op":"add","path":"/a","value":"<>"}]',
        'failed on {"apiVersion":"v1","kind":"ConfigMap","x":"<>"}',
        'failed on {\n  "kind": "ConfigMap",\n  "x": "<>"\n}',
        "failed on &BundleDeployment{Spec:{Values:{<>}}}",
        "failed on &{{ } {app ns} {<> 1}}",
        "failed on {{BundleDeployment fleet.cattle.io/v1alpha1} {app} {<>}}",
        'Invalid value: core.PodSpec{Args:[]string{"}", "<>"}}: field is immutable',
        'Invalid value: map[string]interface {}{"dsn":"<>"}',
        "cannot overwrite table with non table (map[dsn:<>])",
        "pass\x1b[0mword=<>",
        "dbPass: <>",
        "adminPwd=<>",
        'basicAuth: "<>"',
        "SECRET_KEY_BASE=<>",
        "secret_key_base: <>",
        "DB_PASSWORD_PROD=<>",
        "GITHUB_TOKEN_FOR_CI=<>",
        "password2: <>",
        "tokenValue: <>",
        "adminPasswordHash: <>",
        "webhook-secret-prod: <>",
        "masterKey: <>",
        "sshKey=<>",
        "DD_APP_KEY=<>",
        "STRIPE_KEY=<>",
        'password    = "<>"',
        '"password": <>',
        "clone https://ci:123/<>@git.example.com/a.git",
        "clone https://ci:open <>@git.example.com/a.git",
        "clone https://ci:<> and more@git.example.com/a.git",
        "post https://hooks.slack.com/services/T0/B0/<> failed",
        "post https://discord.com/api/webhooks/1/<> failed",
        "curl -sS -u bob:<> https://example.com",
        "curl --user 'bob:a <>' https://example.com",
        "<server><password><></password></server>",
        "sk_" + "live_<>0123456789",
        "AGE-SECRET-KEY-1<>0123456789",
        "npm_<>" + "0" * 25,
        "password: ${DB_PW:-<>}",
        "password: ${ .x | default '<>' }",
        'data[password]: Invalid value: "<>": too short',
        'data[dsn]: Invalid value: "<>": too short',
        'a: [spec.token: Unsupported value: "<>": supported values: "a"]',
        'a: spec.apiKey: Invalid value: "<>": spec.apiKey in body must be of type uuid: "<>"',
        'msg="spec.containers[0].env[1].value: Invalid value: \\"a\\\\\\"<>\\": bad"',
        'spec.args: Invalid value: []string{"<>"}: field is immutable',
        'spec.args: Invalid value: ["<>"]: field is immutable',
        'spec.template: Invalid value: {"labels":{},"Args":["<>',
        'invalid map key: map[interface {}]interface {}{"<>":interface {}(nil)}',
        'spec.ports[1]: Duplicate value: {"a":"<>"}',
        "The order in patch list: [map[name:B value:a]<>]]",
        '@@ -1,2 +1,2 @@\n- "Value": "<>',
        '@@ -1,2 +1,2 @@\n  "Args": …b",\n- "<>"\n',
    ],
)
def test_secrets_go(template):
    cleaned = redact_text(template.replace("<>", CANARY))
    assert CANARY not in cleaned
    assert "[redacted]" in cleaned
    assert redact_text(cleaned) == cleaned


@pytest.mark.parametrize(
    "secret",
    [
        JWT,
        b64(JWT),
        b64(f"token: {JWT}"),
        b64(b64(f"apiServerURL: x\npassword: {CANARY}")),
        b64(KEY),
        KEY,
        base64.b64encode(gzip.compress(CANARY.encode(), mtime=0)).decode(),
        "token-abcde:" + "b7" * 27,
        "c-" + "0a" * 30 + "f",
        "AKIA" + "A1" * 8,
    ],
)
def test_secrets_known_by_their_shape_go_and_the_words_around_stay(secret):
    assert redact_text(f"got {secret} back") == "got [redacted] back"


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fb67d5e0c1a4b7f8d2e3c4b5a69788796a5b4c3",
        "s-" + "ab12" * 15 + "c:" + "9f" * 32,
        "uid 1b4e28ba-2fa1-11d2-883f-0016d3cca427",
        "rancher/fleet:v0.13.0@sha256:" + "ab" * 32,
        "oci://registry.example.com:5000/charts/app@sha256:" + "ab" * 32,
        "git@github.com:example/app.git and ssh://git@git.example.com:22/app",
        "https://git.example.com:8443/app?ref=main",
        'secrets "git-credentials" not found',
        'failed to look up secret: Secret "git-auth" not found',
        "failed to get token: Unauthorized",
        "invalid username or password: authentication required",
        "failed to read auth: secrets is forbidden",
        "clientSecretName: git-auth, kubeConfigSecret: edge-7-kubeconfig",
        "missing secret: fleet-default/git-auth2",
        "import-token-edge-7 in cluster-fleet-default-edge-7-1a2b3c4d5e6f",
        "Basic authentication failed; bearer token expired",
        "--password-file /etc/fleet/password --ssh-privatekey-file /etc/ssh/key",
        "automountServiceAccountToken: true",
        'User "system:serviceaccount:cattle-fleet-system:gitjob" cannot list resource "secrets"',
        '{"level":"error","Bundle":{"name":"app","namespace":"fleet-local"},"error":"EOF"}',
        '{"kind":"Status","apiVersion":"v1","message":"Unauthorized","code":401}',
        "/go/src/fleet/internal/cmd/agent/register/register.go:52 +0x1d4",
        "main.main({0xc000123, 0x2})",
        'at <.ClusterValues.token>: map has no entry for key "token"',
        "password: ${ .ClusterValues.password }",
        "secretName: a1, tokenName: b2, helmSecretName: c3, helmSecretNameForPaths: d4",
        "- key: dedicated\n  topologyKey: kubernetes.io/hostname",
        "PASSWORD_FILE=/etc/a TOKEN_TTL=5m SECRET_NAME=a1 SSH_PUBLIC_KEY=a1 TOPOLOGY_KEY=a1",
        "passwordSecretRef: a1, tokenExpirationSeconds: 600, authMode: a1, tokenizer=a1",
        "db-password-rotator: Back-off restarting the container",
        'key "release-namespace" must equal "db-password": current value is "legacy"',
        'Get "https://login.example.com/token": dial tcp: i/o timeout',
        "spec.password: Required value",
        "[data[username]: Required value, data[password]: Required value]",
        'spec.secretName: Invalid value: "A_B": a lowercase RFC 1123 subdomain',
        "spec.ports[0].port: Invalid value: 70000: must be between 1 and 65535",
        "https://git.example.com:8443/app@main and http://gitea:3000/app@v1.2.3",
        "https://rancher:8443 refused oidc:jane@example.com",
        'invalid map key: map[interface {}]interface {}{".Values.name":interface {}(nil)}',
        "kubectl --user oidc:jane get pods",
        "known_hosts: SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s",
        "[bold]Zoë[/] <b>{{ 1 }}</b> $(id)\n\tnext",
    ],
)
def test_evidence_stays(text):
    assert redact_text(text) == text


def test_a_quoted_patch_keeps_its_field_names_and_what_follows():
    message = 'deployment.apps a/b modified {"spec":{"replicas":3,"paused":null}}; job a/c missing'
    assert redact_text(message) == message.replace("3", '"[redacted]"')


def test_the_cause_after_a_quoted_object_stays():
    message = 'create &{{ } {a map[k:v]}}: namespaces "cluster-a" not found'
    assert redact_text(message) == 'create &{[redacted]}: namespaces "cluster-a" not found'


@pytest.mark.parametrize("character", "\0\a\b\r\x1b\x7f\x85\x9b\u200f\u202e\u2066\ud800", ids=ascii)
def test_control_characters_are_replaced(character):
    assert redact_text(f"a{character}b") == "a\ufffdb"


def test_colours_and_windows_line_ends_leave_no_trace():
    assert redact_text("\x1b[1;31mERROR\x1b[0m a\r\nb") == "ERROR a\nb"


def test_secrets_of_several_log_lines_go():
    lines = [*KEY.split("\n"), "next step", '"Request Body" body=<', f"\t{CANARY}", "last step"]
    kept = [line for line in redact_lines(lines) if "[redacted]" not in line]
    assert kept == ["-----END RSA PRIVATE KEY-----", "next step", "last step"]


def test_a_diff_keeps_its_field_names_and_what_follows():
    diff = '@@ -7,3 +7,3 @@\n   "Name": "DSN",\n-  "Value": "a",\n+  "Value": 12,\n   "On": true\n'
    message = f'immutable\n{diff}, secrets "db" not found'
    assert redact_text(message) == message.replace('"a"', MASKED).replace("12", MASKED)


def test_a_diff_of_several_log_lines_goes():
    lines = ["\t@@ -7,3 +7,3 @@", '\t   "Args": [', f'\t-   "{CANARY}"', "last step"]
    assert list(redact_lines(lines)) == [lines[0], "[redacted]", "[redacted]", "last step"]


def test_names_of_secrets_stay_among_hidden_values():
    data = {"basicAuth": {"secretName": "git", "user": CANARY}, "key": "dedicated"}
    assert redact(data) == data | {"basicAuth": {"secretName": "git", "user": "[redacted]"}}


@pytest.mark.parametrize(
    "value", ["${DB_PW:-<>}", "${DB_PW-<>}", "${ .x | default '<>' }", "${ .x | default 73914 }"]
)
def test_a_default_in_helm_values_goes(value):
    helm = {"values": {"dsn": value.replace("<>", CANARY)}}
    annotations = {"example.com/webhook-secret-prod": CANARY}
    text = json.dumps(
        redact_object({"metadata": {"annotations": annotations}, "spec": {"helm": helm}})
    )
    assert CANARY not in text
    assert "73914" not in text
    assert value[:6] in text


def test_data_is_cleaned_by_name_and_left_unchanged():
    data = {
        "db": {"password": 1234, "user": "app", "token": "", "auth": {"a": [CANARY, True]}},
        "env": [{"name": "API_KEY", "value": CANARY}, {"name": "MODE", "value": "fast"}],
        "args": ["--username", CANARY, "--debug"],
        "volume": {"secret": {"secretName": "tls"}},
        "kubeConfigSecret": "edge-7",
        "a\x1bb": 1.5,
    }
    before = json.dumps(data)
    assert redact(data) == {
        "db": {
            "password": "[redacted]",
            "user": "app",
            "token": "",
            "auth": {"a": ["[redacted]", True]},
        },
        "env": [{"name": "API_KEY", "value": "[redacted]"}, {"name": "MODE", "value": "fast"}],
        "args": ["--username", "[redacted]", "--debug"],
        "volume": {"secret": {"secretName": "tls"}},
        "kubeConfigSecret": "edge-7",
        "a\ufffdb": 1.5,
    }
    assert json.dumps(data) == before


PIECES = [
    *"\"'\\{}[]:=@&?/, \n\t\r\x1b|",
    *[
        "password",
        "token: ",
        "secret",
        "--token ",
        "://",
        "a",
        "B7",
        "modified ",
        '{"spec":',
        '\\"',
    ],
    *[
        "map[",
        "&{",
        "v1.Pod{",
        "Bearer ",
        "[redacted]",
        "${ .a }",
        "eyJ",
        "Value:",
        "Request Body:",
    ],
    *[
        "@@ -1,2 +1,2 @@",
        "a.token: Invalid value: ",
        "Invalid value: ",
        "<token>",
        "curl -u ",
        "_KEY",
    ],
]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_a_second_pass_changes_nothing(text):
    once = redact_text(text)
    assert redact_text(once) == once


def test_repetitive_text_does_not_stall():
    """At this length, quadratic work would run into the limit on CPU time many times over."""
    script = """
import json, resource, sys
from kube.text.redaction import redact_text
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for piece in json.load(sys.stdin):
    redact_text("{@= " + piece * (60_000 // len(piece)))
"""
    pieces = [*PIECES, "token=", "token: a ", "token:${a}", "secret=a/a,", "://a:", "a:", "--", "A"]
    pieces += ["Invalid value: {}", 'token: Invalid value: "a', "@@ -1 +1 @@ a", "a.", "curl "]
    pieces += ["password_", "TOKEN_", "://a:b ", "a:b@c ", "map[a:b]c", "${default", "glpat-"]
    pieces += ["configSecret=]", "system:token:", "@@ -1 +1 @@"]
    subprocess.run([sys.executable, "-c", script], input=json.dumps(pieces), text=True, check=True)
