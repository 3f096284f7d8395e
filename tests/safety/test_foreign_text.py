"""What comes from a cluster or a keyboard stays text, in a terminal, a note and a shell."""

import json
import shutil
import subprocess

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.harness.cli import fleetmedic
from tests.harness.sampling import scenario_names
from tests.safety import foreign
from tests.safety.outputs import run_words
from tui import locations

PROGRAMS = "kubectl helm fleet fleetmedic docker openssl git ssh-keygen grep base64 tr sort head wc"
OFFERS = ("commands", "kubectl", "next", "command")


@pytest.fixture
def shell(tmp_path):
    """Runs commands in a real `sh`, among programs that only note their arguments."""
    sh, folder, log = shutil.which("sh"), tmp_path / "shell", tmp_path / "arguments"
    folder.mkdir()
    script = f'#!{sh}\nprintf "%s\\0" "${{0##*/}}" "$@" >>"{log}"\n'
    for name in (*PROGRAMS.split(), "planted"):
        (folder / name).write_text(script)
        (folder / name).chmod(0o700)
    (folder / "ca.pem").touch()

    def run(commands):
        log.write_text("")
        for command in commands:
            done = subprocess.run(
                [sh, "-c", command], cwd=folder, env={"PATH": str(folder)}, capture_output=True
            )
            # A foreign name may be no name for a file.
            assert not done.returncode or b".yaml" in done.stderr, (command, done.stderr)
        return log.read_text().split("\0")[:-1]

    return run


def offered(value, key=""):
    if isinstance(value, dict):
        return {each for name, item in value.items() for each in offered(item, name)}
    if isinstance(value, list):
        return {each for item in value for each in offered(item, key)}
    return {value} if key in OFFERS and isinstance(value, str) and value else set()


def check_markdown(text):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = parser.parse(text)
    inline = [child for block in blocks for child in block.children or ()]
    kinds = {token.type for token in (*blocks, *inline)}
    assert not kinds & {"html_block", "html_inline", "image", "s_open"}
    assert not [each for each in inline if "x.example" in str(each.attrGet("href"))]
    assert not [each for each in inline if each.type == "text" and each.content in ("b", "h")]
    # An open fence would swallow the rest.
    assert blocks[-1].type != "fence" or text.endswith("```\n")


@pytest.mark.sampled(one_in=6)
@pytest.mark.parametrize("sample", scenario_names())
def test_names_contexts_and_messages_stay_text(simulate, sample, shell):
    simulation = simulate(sample)
    foreign.in_messages(simulation, foreign.EVERYTHING)
    foreign.in_names(simulation, foreign.NAME, context=foreign.EVERYTHING)
    triage = fleetmedic("triage", "-o", "json")
    shown, notes = [fleetmedic("triage")], [fleetmedic("triage", "-o", "markdown")]
    commands = offered(triage.json)
    for expected in simulation.scenario.expect.runs[:1]:
        words = run_words(expected, targets=False)
        shown.append(fleetmedic(*words, "--read-only"))
        if locations.audit_file().exists():
            notes.append(fleetmedic("export", "last"))
            commands |= offered(fleetmedic("audit", "show", "last", "-o", "json").json)
            shown.append(fleetmedic("audit", "list"))
    for done in (*shown, *notes):
        assert not foreign.STEERING.search(done.out + done.err)
        assert "42 {%" not in done.out
    for note in notes:
        check_markdown(note.out)
    arguments = shell(commands)
    assert "planted" not in arguments
    assert any("$(planted)" in each for each in arguments) or len(commands) < 2


RUNBOOK = """
format: 1
id: offers
title: Offers a value
summary: For a test.
target: gitrepos.fleet.cattle.io
probes:
  said: {value: target.spec.clientSecretName}
  secret: {get: secrets, namespace: default, name: "{{ said }}"}
detect: {where: [{field: metadata.name, equals: shop}], evidence: Here.}
steps:
  - id: look
    probe: {that: [{some: secret}], present: {say: It is.}, absent: {say: It is not.}}
  - id: by-hand
    manual:
      do: Do it.
      commands: ["helm history {{ said }} 'a;planted;b' {{ said }} end"]
      snippet: "outer:\\n  name: {{ said | to_yaml }}\\n  after: 1"
  - id: note
    fix: {patch: {spec: {branch: "{{ said | replace('password', 'p') }}"}}, risk: low}
    verify: {stages: [{see: Synced, that: [{field: status.commit, equals: new}]}]}
"""
WORDS = [
    foreign.SHELL,
    foreign.MARKDOWN,
    foreign.JINJA,
    "*",
    "~",
    "a b",
    "no",
    "1e3",
    "é: #",
    "a\n\nb",
]
OPTIONS = ["--server=https://x.example", "-A"]
# Each ends so that the quote after it looks like the start or a part of a secret.
NEAR_SECRETS = [
    "a password=",
    "a password=x",
    "a --token",
    "; planted; password: x",
    'a {"spec":{"x',
    "a map[",
    "a Response Body: x",
    "a -----BEGIN PRIVATE KEY",
    "a https://u:p",
]


@pytest.mark.parametrize("value", [*WORDS, *OPTIONS, *NEAR_SECRETS])
def test_a_value_is_one_argument_and_one_scalar(simulate, shell, tmp_path, value):
    management = simulate("healthy").management
    for obj in management.objects():
        if obj["kind"] == "GitRepo":
            obj["spec"]["clientSecretName"] = value
            management.put(obj)
    (tmp_path / "offers.yaml").write_text(RUNBOOK)
    flags = ("--headless", "--read-only", "--runbooks", tmp_path)
    code, printed, complaints = fleetmedic("run", "offers", *flags)
    assert code == 1, complaints
    run = fleetmedic("audit", "show", "last", "-o", "json").json
    (manual,) = run["manual"]
    assert "".join(manual["commands"][0].split()) in "".join(printed.split())
    everything = shell(offered(run))
    assert "planted" not in everything
    assert value not in OPTIONS or value not in everything
    _, _, first, middle, second, end = shell(manual["commands"])
    assert (middle, second, end) == ("a;planted;b", first, "end")
    if value not in NEAR_SECRETS:
        assert first.removeprefix(" ") == value
        assert yaml.safe_load(manual["snippet"]) == {"outer": {"name": value, "after": 1}}
        patch = shell([run["previews"][0]["kubectl"]])[-1]
        assert json.loads(patch) == {"spec": {"branch": value}}
