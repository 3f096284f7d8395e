"""Output as people save and paste it reads like the clean file, or is refused with its cause."""

import io
import json
import textwrap

import pytest
import yaml

from kube.dumps import PartialList, open_dumps
from kube.errors import ConfigError, NotCaptured
from kube.objects import Ref
from tests.kube.dumps.builders import as_bytes, listing, names, obj, save

REPOS, BUNDLES = "gitrepos.fleet.cattle.io", "bundles.fleet.cattle.io"
README = "```sh\n$ kubectl get pods\nerror: none\napiVersion: v1\n```\n"
SOME_REPOS = [obj("GitRepo", "lab/tools"), obj("GitRepo", "shop/apps", spec={"branch": "main"})]
SOME_BUNDLES = [obj("Bundle", "lab/a"), obj("Bundle", "shop/b", spec={"content": README})]
ALL = listing(*SOME_REPOS, *SOME_BUNDLES)
YAML, ONE = yaml.safe_dump(ALL), yaml.safe_dump(SOME_REPOS[1])
FORMS = {"yaml": yaml.safe_dump, "json": lambda data: json.dumps(data, indent=4) + "\n"}
PROMPTS = [
    "ops@jump:~$ kubectl get gitrepos,bundles -A -o yaml\n",
    "[root@node-1 ~]# k get gitrepos -A -oyaml\n",
    "node-1:~ # kubectl get gitrepos \\\n    -A -o yaml\n",
    "# kubectl get gitrepos\n",
    "PS C:\\Users\\zoe> kubectl get gitrepos\n",
    "\u279c  ~ kg gitrepos\n",
    "\u256d\u2500 ~/work (prod)\n\u2570\u2500\u276f kubectl get gitrepos\n",
]
NOISE = [
    "Warning: v1 ComponentStatus is deprecated in v1.19+\n",
    "W0301 09:00:00.000001    4242 warnings.go:70] unknown field\n" * 2,
    "No resources found in lab namespace.\n",
    "Here is what I see:\n\n",
    "NAMESPACE   NAME\nshop        apps\n",
]
SURROUNDINGS = [
    *((each, each) for each in (*PROMPTS, *NOISE)),
    ("$ kubectl get gitrepos\n", "ops@jump:~$ "),
    ("It fails:\n\n```yaml\n", "```\nAny idea?\n"),
    ("~~~\n$ kubectl get gitrepos\n", "~~~"),
    ("{code:yaml}\n", "{code}\n"),
]


def opened(content):
    return open_dumps(["-"], stdin=io.BytesIO(as_bytes(content)))


def warnings(dump):
    return [each for each in dump.warnings if "standard input" in each]


def assert_whole(dump):
    assert (dump.find(REPOS), dump.find(BUNDLES)) == (SOME_REPOS, SOME_BUNDLES)
    assert type(dump.find(REPOS)) is type(dump.find(BUNDLES)) is list
    assert warnings(dump) == []


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("before", "after"), SURROUNDINGS, ids=lambda each: ascii(each)[:14])
def test_what_stands_around_the_output_is_dropped(form, before, after):
    assert_whole(opened(before + FORMS[form](ALL) + after))


@pytest.mark.parametrize("first", FORMS)
@pytest.mark.parametrize("second", FORMS)
@pytest.mark.parametrize("between", ["", "\n", PROMPTS[0], NOISE[0], "```\nAnd:\n```\n", "===\n"])
def test_several_outputs_in_one_file(first, second, between):
    repos, bundles = listing(*SOME_REPOS), listing(*SOME_BUNDLES)
    assert_whole(opened(FORMS[first](repos) + between + FORMS[second](bundles)))


def test_appended_single_objects():
    assert opened("".join(map(yaml.safe_dump, SOME_REPOS))).find(REPOS) == SOME_REPOS


def test_an_indented_block():
    assert_whole(opened("1. Look at this\n\n" + textwrap.indent(f"```\n{YAML}```\n", "   ")))


def test_json_without_indentation_is_not_taken_apart():
    assert_whole(opened(json.dumps(ALL, indent=0)))


def test_a_paste_in_a_folder(tmp_path):
    save(tmp_path / "ticket.md", f"```\n{YAML}```\n")
    assert_whole(open_dumps([tmp_path]))


@pytest.mark.parametrize("indent", [None, 2])
def test_the_items_alone(indent):
    assert_whole(opened(json.dumps(ALL["items"], indent=indent)))


def collection(objects, **more):
    added = {"id": "a/b", "type": "fleet.cattle.io.thing", "links": {"self": "https://r.example"}}
    state = {"state": {"name": "active"}, "fields": ["a"], "relationships": None}
    data = [x | added | {"metadata": x["metadata"] | state} for x in objects]
    return json.dumps({"type": "collection", "links": {}, "count": len(data), "data": data} | more)


def test_ranchers_collections():
    assert_whole(opened(f"{collection(SOME_REPOS)}\n{collection(SOME_BUNDLES)}"))
    secret = obj("Secret", "shop/git", _type="kubernetes.io/ssh-auth", data={"key": "c2VzYW1l"})
    found = opened(collection([secret])).get(Ref("secrets", "shop", "git"))
    assert (found["type"], found["keys"]) == ("kubernetes.io/ssh-auth", ["key"])
    assert "c2VzYW1l" not in str(found)


@pytest.mark.parametrize(
    "more", [{"continue": "abc"}, {"count": 9}, {"pagination": {"partial": True}}], ids=str
)
def test_one_page_of_a_collection_proves_no_absence(more):
    dump = opened(collection(SOME_REPOS, **more))
    assert type(dump.find(REPOS)) is PartialList
    assert "one page" in warnings(dump)[0]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "error",
    [
        'Error from server (Forbidden): bundles.fleet.cattle.io is forbidden: User "u" cannot list',
        'Error from server (NotFound): bundles.fleet.cattle.io "c" not found',
        'error: the server doesn\'t have a resource type "bundle"',
        'Error from server (NotFound): Unable to list "fleet.cattle.io/v1alpha1, Resource=bundles"',
        "Error from server (Timeout): it may still be processing (get bundles.fleet.cattle.io)",
    ],
    ids=lambda each: each[:40],
)
def test_an_error_leaves_its_kind_incomplete(form, error):
    for text in (f"{FORMS[form](ALL)}{error}\n", f"{error}\n{FORMS[form](ALL)}"):
        dump = opened(text)
        assert type(dump.find(REPOS)) is list
        assert type(dump.find(BUNDLES)) is PartialList
        assert dump.find(BUNDLES) == SOME_BUNDLES
        with pytest.raises(NotCaptured):
            dump.get(Ref(BUNDLES, "shop", "other"))
        assert error in warnings(dump)[0]


@pytest.mark.parametrize(
    "error",
    [
        "Unable to connect to the server: net/http: TLS handshake timeout",
        "The connection to the server 127.0.0.1:6443 was refused - did you specify the right host?",
        "error: You must be logged in to the server (Unauthorized)",
    ],
    ids=lambda each: each[:20],
)
def test_an_error_without_a_kind_leaves_the_list_of_its_command_incomplete(error):
    repos, bundles = (yaml.safe_dump(listing(*each)) for each in (SOME_REPOS, SOME_BUNDLES))
    for text in (f"{repos}{bundles}{error}\n", f"{repos}{PROMPTS[0]}{error}\n{bundles}"):
        dump = opened(text)
        assert (type(dump.find(REPOS)), type(dump.find(BUNDLES))) == (list, PartialList)


def test_a_cut_list_is_read_in_part_whatever_surrounds_it():
    cut = YAML[: YAML.index("    namespace: shop")]
    for text in (f"```\n{cut}```", cut + PROMPTS[0], cut + yaml.safe_dump(SOME_BUNDLES[0])):
        dump = opened(text)
        assert (names(dump.find(REPOS)), type(dump.find(REPOS))) == (["tools"], PartialList)
        assert "cut short" in warnings(dump)[0]


REFUSED = {
    "cut JSON": (PROMPTS[0] + FORMS["json"](ALL)[:300], "cut short"),
    "cut JSON in a fence": (f"```\n{FORMS['json'](ALL)[:300]}\n```", "cut short"),
    "cut key": (YAML[: YAML.index("amespace: shop")], "cut short"),
    "no start": (YAML[YAML.index("    name: tools") :], "start of the output is missing"),
    "no start of JSON": (FORMS["json"](ALL)[200:].partition("\n")[2], "start of the output"),
    "no first line": (YAML.partition("\n")[2], "start of a list is missing"),
    "no start, then more": (YAML[YAML.index("- apiV") :] + YAML, "start of the output is missing"),
    "wrapped": (PROMPTS[0] + YAML.replace("branch: ma", "branch: ma\n"), ":16: this line is not"),
    "wrapped at the end": (ONE.replace("branch: ma", "branch: ma\n"), "cut or wrapped"),
    "shortened": (YAML.replace("  spec:\n", "[snip]\n", 1), "cut or wrapped"),
    "run together": (YAML[: YAML.index("ools")] + YAML, "Save it again"),
    "a fragment": (f"{ONE}apiVersion: v1\nstatus: {{}}\n", "it is not whole"),
    "bare YAML list": (yaml.safe_dump(SOME_REPOS), "does not show if it is whole"),
    "only an error": ("error: You must be logged in\n", "You must be logged in"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_cut_or_ambiguous_is_refused_with_its_cause(case):
    text, cause = REFUSED[case]
    with pytest.raises(ConfigError, match=cause):
        opened(text)


@pytest.mark.parametrize("form", FORMS)
def test_no_cut_passes_for_the_whole_list(form):
    text = FORMS[form](ALL)
    for cut in range(text.index("tools"), text.index("error: none"), 3):
        for damaged in (f"```\n{text[:cut]}\n```", f"{PROMPTS[0]}{text[cut:]}"):
            with pytest.raises((ConfigError, NotCaptured)):
                opened(damaged).get(Ref(REPOS, "shop", "other"))


def test_the_real_kubectl(management):
    for each in SOME_REPOS:
        management.put(each | {"spec": {"repo": "https://example.com/a"}})
    for kind in ("gitrepos", "namespaces"):
        with pytest.raises(ConfigError, match="this is `kubectl describe`; use `-o yaml`"):
            opened(PROMPTS[0] + management.kubectl("describe", kind, "-A"))
    outputs = [management.kubectl("get", kind, "-A", "-o", "yaml") for kind in ("gitrepos", "ns")]
    dump = opened("".join(outputs))
    assert names(dump.find(REPOS)) == ["tools", "apps"]
    assert "kube-system" in names(dump.find("namespaces"))
