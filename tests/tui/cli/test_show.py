"""`show`, for a terminal and for a wiki."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from runbooks.catalog import Catalog
from runbooks.report.pages import describe
from runbooks.report.pages.wiki import wiki_page
from tests.harness.cli import fleetmedic

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


def test_the_text_says_where_it_is_from_and_how_it_was_proven():
    out = fleetmedic("show", "certificate-stuck", "--runbooks", EXAMPLES).out
    assert f"Origin: {EXAMPLES / 'certificate-stuck.yaml'}" in out
    assert "Proven on: simulation only" in out
    assert "[use-cluster-issuer] (fix, low risk)" in out
    assert "there is no Issuer <target.spec.issuerRef.name>" in out


def test_the_page_can_be_worked_with_kubectl():
    page = fleetmedic("show", "certificate-stuck", "--runbooks", EXAMPLES, "-o", "markdown").out
    start = "kubectl --context <context> -n <target.namespace>"
    for line in (
        "- the condition `Ready` is `False` and its time is older than `10m`",
        f"{start} get issuers.cert-manager.io <target.spec.issuerRef.name> -o yaml",
        "  - `metadata.ownerReferences` is missing, empty, zero or false",
        f"{start} patch certificates.cert-manager.io <target.name> --type=merge"
        """ -p '{"spec":{"issuerRef":{"kind":"ClusterIssuer"}}}'""",
    ):
        assert line in page.splitlines()


def test_every_runbook_reads_without_templates_or_masks():
    catalog = Catalog()
    for entry in catalog:
        page, name = wiki_page(entry, catalog.shared.probes), entry.runbook.id
        lines = "\n".join(line.text for line in describe(entry))
        assert not re.search(r"\{\{ (?:target|shared|cluster)|\{% ", page + lines), name
        assert "[redacted]" not in page or "[redacted" in entry.document.text, name
        commands = re.findall(r"(?m)^ *(kubectl --context .*)", page)
        assert commands, name
        for command in commands:
            words = shlex.split(re.sub("<[^<>]*>", "x", command))
            assert not {"secrets", "yaml"} <= set(words), name


@pytest.mark.parametrize("output", ["table", "markdown"])
def test_show_needs_no_jinja(output):
    code = (
        "import atexit, sys; from tui.cli import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", code, "show", "agent-bootstrap-stuck", "-o", output]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert {"click", "jinja2"} & set(done.stderr.split()) == {"click"}
