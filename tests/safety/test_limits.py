"""Past each stated limit the command line refuses, and names it, under a cap on memory and time."""

import gzip
import io
import json
import zipfile

from tests.kube.capped import run_capped

SETUP = """
import json
from tests.harness.cli import fleetmedic
def attempt(words):
    done = fleetmedic(*json.loads(words))
    raise Exception(done.code, done.out[-3000:], done.err[-3000:])
"""
HEAD = "format: 1\nid: big\ntitle: Big\nsummary: Big.\ntarget: gitrepos.fleet.cattle.io\n"
DUMP = {"apiVersion": "fleet.cattle.io/v1alpha1", "kind": "GitRepoList", "items": [
    {"metadata": {"name": "a", "namespace": "fleet-default"}, "spec": {"repo": "a" * 60 + "!"}}
]}  # fmt: skip

ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 30)
)
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}], k{n}: *a{n - 1}}}\n" for n in range(1, 60)
)
ANY_FILE = {
    "large": ("#" * (5 << 20), "limit of 4 MiB"),
    "deep": ("a: " + "[" * 200_000, "limit of 100 levels"),
    "deep JSON": ('{"a":' * 200_000, "limit of 100 levels"),
    "aliases": (ALIASES, "more than 1,000,000 characters"),
    "merges": (MERGES, "more than 1,000,000 characters"),
    "own alias": ("a: &a [*a]", "has no anchor"),
    "mistakes": ("".join(f"key{n}: 1\n" for n in range(20_000)), "unknown key"),
}


def runbook(expr="true", probes=None, steps=1, evidence="Here."):
    data = {
        "probes": {name: {"value": value} for name, value in (probes or {}).items()},
        "detect": {"where": [{"expr": expr}], "evidence": evidence},
        "steps": [{"id": f"step-{n}", "explain": "Look."} for n in range(steps)],
    }
    return HEAD + "".join(f"{key}: {json.dumps(value)}\n" for key, value in data.items())


def growing(first, step, times=40, use="| string | length"):
    probes = {"p0": first} | {f"p{n + 1}": step.replace("P", f"p{n}") for n in range(times)}
    return runbook(f"p{times} {use}", probes)


def with_long(expr):
    """`long` has 200,000 characters."""
    return runbook(expr, {"long": f"'{'x' * 400}' | replace('x', '{'x' * 500}')"})


RUNBOOKS = {
    "steps": (runbook(steps=201), "200"),
    "template": (runbook(evidence="{{ 1 + 1 }}" * 2000), "limit of 20000 characters"),
    "parts": (runbook("[" + "1," * 400 + "]"), "more than 300 parts"),
    "brackets": (runbook("(" * 5000 + "1" + ")" * 5000), "too deep"),
    "long pattern": (runbook(f"'a' is matching('{'a' * 2001}')"), "longer than 2000"),
    "repeats": (runbook("'a' is matching('((a{999}){999}){999}')"), "repeats more than"),
    "backtracking": (runbook("target.spec.repo is matching('^(a|aa)+$')"), "more than 1 s"),
    "power": (runbook("9 ** 9 ** 9"), "not allowed"),
    "times": (runbook("'x' * 10000000000"), "ordinary size"),
    "concatenation": (growing("'xx'", "P ~ P ~ P ~ P", 20), "256 KiB"),
    "sum of texts": (growing("'xx'", "P + P + P + P", 20), "2000000 items"),
    "sum of lists": (growing("[1]", "P + P + P + P", 20), "2000000 items"),
    "nested lists": (growing(f"[{'1,' * 200}]", f"[{'P,' * 200}]", 5), "2000000 items"),
    "nested objects": (growing("1", "{'apiVersion': [P, P, P, P]}", 20), "256 KiB"),
    "escaping": (growing("'\"'", "P | to_json | to_json", 20), "256 KiB"),
    "replace": (with_long("long | replace('x', long)"), "256 KiB"),
    "indent": (with_long("long | indent(10000000000)"), "256 KiB"),
    "join": (with_long("long | list | join(long)"), "256 KiB"),
    "map": (with_long("long | map('replace', 'x', long) | sort"), "2000000 items"),
    "upper": (with_long("long | map('default') | map('replace', 'x', long) | upper"), "items"),
    "chain": (growing("1", "P + 1", 500), "chain of more than 25"),
}
SCENARIO = "format: 1\ntitle: Big\n"
LABELS = "  - {{kind: GitRepo, metadata: {{name: shop}}, spec: {{branch: '{}'}}}}\n"
SCENARIOS = {
    "references": (
        SCENARIO + "management:\n objects:\n" + LABELS.format("$(spec.repo)")
        + LABELS.format("$(spec.branch)" * 8) * 30,
        "limit of",
    ),
    "pattern": (
        SCENARIO + "management:\n objects:\n" + LABELS.format("a" * 60 + "!")
        + "reactions:\n  - when: start\n    management: {heal: [GitRepo/shop]}\n"
        + "    if: [{object: GitRepo/shop, field: spec.branch, matches: '^(a|aa)+$'}]\n",
        "more than 1 s",
    ),
}  # fmt: skip


def check(attempts):
    """`attempts` holds the words of each command and what its refusal says, by name."""
    said = run_capped(
        SETUP, "attempt(path)", [json.dumps(w, default=str) for w, _ in attempts.values()]
    )
    wrong = {
        name: line[:600]
        for (name, (_, cause)), line in zip(attempts.items(), said, strict=True)
        if cause not in line or line.startswith("Exception (0,")
    }
    assert wrong == {}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_files_of_every_kind(tmp_path):
    attempts = {}
    for name, (text, cause) in ANY_FILE.items():
        for kind, file, words in [
            ("runbook", "big.yaml", ["lint"]),
            ("scenario", "scenarios/big.yaml", ["test"]),
            ("config", "config.yaml", ["list", "--config"]),
        ]:
            attempts[kind, name] = [*words, saved(tmp_path / name / kind / file, text)], cause
    attempts["endless config"] = ["list", "--config", "/dev/zero"], "limit of 4 MiB"
    check(attempts)


def test_runbooks_and_their_expressions(tmp_path):
    dump, attempts = saved(tmp_path / "dump.json", json.dumps(DUMP)), {}
    for name, (text, cause) in RUNBOOKS.items():
        folder = saved(tmp_path / name / "big.yaml", text).parent
        attempts[name] = ["run", "big", "--headless", "--runbooks", folder, "--from", dump], cause
    check(attempts)


def test_scenarios(tmp_path):
    attempts = {
        name: (["test", saved(tmp_path / name / "scenarios/big.yaml", text)], cause)
        for name, (text, cause) in SCENARIOS.items()
    }
    for n in range(30):
        last = saved(
            tmp_path / f"scenarios/s{n}.yaml", SCENARIO + f"based_on: s{n - 1}\n" * bool(n)
        )
    check(attempts | {"based_on": (["test", last], "limit of 20")})


def test_dumps(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.yaml", b" " * (257 << 20))
    files = {
        "gzip": (gzip.compress(b" " * (1 << 20)) * 1024, "256 MiB for one file"),
        "zip": (packed.getvalue(), "256 MiB for one file"),
        "aliases": (ALIASES, "aliases"),
        "deep": ("items: " + "[" * 200_000, "limit of 100 levels"),
    }
    check({
        name: (["triage", "--from", saved(tmp_path / f"dump{n}", content)], cause)
        for n, (name, (content, cause)) in enumerate(files.items())
    })  # fmt: skip
