"""Runbooks, scenarios and config as editors, wikis and chat programs leave them."""

import codecs
import re

import pytest

from tests.harness.cli import fleetmedic

RUNBOOK = """\
format: 1
id: left-paused
title: Dépôt en pause
summary: "It deploys nothing."
target: gitrepos.fleet.cattle.io
detect:
  where:
    - {field: spec.branch, equals: "old"}
    - expr: target.metadata.name == "shop"
  evidence: "{{ target | path }} est arrêté."
steps:
  - id: look
    explain: Ask.
"""
BASE = """\
format: 1
title: Arrêté
management:
  objects:
    - kind: GitRepo
      metadata: {name: "shop"}
      spec: {branch: old}
"""
SCENARIO = """\
format: 1
title: Arrêté aussi
based_on: base
expect:
  findings:
    - {runbook: "left-paused", target: fleet-default/shop, evidence: est arrêté}
"""
CONFIG = """\
# Réglages
format: 1
read_only: true
runbooks: ["équipe"]
contexts:
  "prod":
    read_only: true
"""

SAVINGS = {
    "plain": str.encode,
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "tab after a colon": lambda text: text.replace("format: ", "format:\t").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "document marks": lambda text: f"---\n{text}...\n".encode(),
}
SLIPS = {
    "tab": (lambda text: text.replace("\n  ", "\n\t"), "tab"),
    "stray space": (lambda text: text.replace("\n", "\n ", 2).replace("\n ", "\n", 1), "indent"),
    "hard space in the margin": (lambda text: text.replace("\n  ", "\n\xa0\xa0"), "non-breaking"),
    "hard space after a colon": (lambda text: text.replace(": ", ":\xa0"), "non-breaking"),
    "hard space after a value": (lambda text: text.replace("1\n", "1\xa0\n"), "non-breaking"),
    "hard space at each end": (lambda text: text.replace("\n", "\xa0\n"), "non-breaking"),
    "zero-width space": (lambda text: text.replace("format", "format\u200b"), "U+200B"),
    "smart quotes": (lambda text: smart(text), "curly quote"),
    "one pair of smart quotes": (lambda text: smart(text, ONE_PAIR), "curly quote"),
    "dash of a word processor": (
        lambda text: text.replace("format: 1\n", "format: 1\nx:\n  \u2013 a: 1\n    b: 2\n"),
        "dash",
    ),
}
ONE_PAIR = r'"(old|prod|left-paused)"'


def smart(text, pattern=r'"([^"]*)"'):
    return re.sub(pattern, "\u201c\\1\u201d", text)


def write(folder, save=str.encode, suffix=".yaml", **texts):
    files = {
        "runbook": ("équipe/left-paused", RUNBOOK),
        "base": ("équipe/scenarios/base", BASE + "expect:" + SCENARIO.partition("expect:")[2]),
        "scenario": ("équipe/scenarios/case", SCENARIO),
        "config": ("config", CONFIG),
    }
    for kind, (name, text) in files.items():
        path = folder / (name + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(save(texts.get(kind, text)))
    return fleetmedic("test", folder / "équipe", "--config", folder / f"config{suffix}")


@pytest.mark.parametrize(
    ("saving", "suffix"),
    [*((each, ".yaml") for each in SAVINGS), ("plain", ".yml"), ("plain", ".YAML")],
)
def test_it_reads_like_a_clean_file(tmp_path, saving, suffix):
    done = write(tmp_path, SAVINGS[saving], suffix)
    assert done.code == 0, done
    assert "2 scenarios" in done.out
    assert "Dépôt en pause" in fleetmedic("list", "--config", tmp_path / f"config{suffix}").out


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize("kind", ["runbook", "scenario", "config"])
def test_the_message_names_the_slip(tmp_path, kind, slip):
    change, cause = SLIPS[slip]
    text = {"runbook": RUNBOOK, "scenario": SCENARIO, "config": CONFIG}[kind]
    done = write(tmp_path, **{kind: change(text)})
    assert done.code
    assert cause in (done.out + done.err).replace(str(tmp_path), "")


def test_a_config_saved_as_yml_is_not_passed_over(home):
    """It may be what makes a session read-only."""
    folder = home / ".config" / "fleetmedic"
    folder.mkdir(parents=True)
    (folder / "config.yml").write_text("read_onyl: true\n")
    assert "unknown key `read_onyl`" in fleetmedic("list").err
