import base64
import codecs
import json
import random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kube.text.documents import (
    MAX_BYTES,
    DocumentError,
    parse_document,
    parse_stream,
    read_document,
)
from kube.text.encoding import file_text
from tests.kube.capped import run_capped

TEXT = "name: Zoë\nsteps:\n  - id: a\n    text: |\n      one\n      two\n"
KEY = base64.b64encode(random.Random(0).randbytes(3000)).decode()
DATA = {"name": "Zoë", "steps": [{"id": "a", "text": "one\ntwo\n"}]}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"], ids=ascii)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_read_alike_however_they_were_saved(tmp_path, encoding, newline):
    for text in (TEXT, json.dumps(DATA, indent=1, ensure_ascii=False)):
        (tmp_path / "a").write_bytes(text.replace("\n", newline).encode(encoding))
        assert read_document(tmp_path / "a").data == DATA


@pytest.mark.parametrize(
    ("encoding", "assumed"),
    [("utf-8", ""), ("utf-16", ""), ("utf-16-le", "UTF-16"), ("cp1252", "Windows-1252")],
)
@pytest.mark.parametrize("word", ["münchen", "Größe ändern", "€5 für “prod”", "¿qué pasó?"])
@pytest.mark.parametrize("rest", ["", "\n", f"key: {KEY}"], ids=len)
def test_only_a_guess_is_named(tmp_path, encoding, assumed, word, rest):
    (tmp_path / "a").write_bytes(f"read_only: true\nname: {word}\n{rest}".encode(encoding))
    document = read_document(tmp_path / "a")
    assert document.data["name"] == word
    assert [f"read as {assumed}." in each for each in document.warnings] == [True] * bool(assumed)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=["C"]), max_size=12))
def test_valid_utf_8_is_never_taken_for_something_else(word):
    assert file_text(f"k: {word}\n".encode()) == (f"k: {word}\n", "")


def test_a_stray_byte_after_a_mark(tmp_path):
    (tmp_path / "a").write_bytes(codecs.BOM_UTF8 + b"name: production  # caf\xe9\n")
    document = read_document(tmp_path / "a")
    assert document.data == {"name": "production"}
    assert "Windows-1252" in document.warnings[0]


def test_a_mark_in_the_middle_of_joined_files_is_dropped(tmp_path):
    (tmp_path / "a").write_bytes(b"".join(codecs.BOM_UTF8 + each for each in (b"a: 1\n", b"b: 2")))
    assert read_document(tmp_path / "a").data == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a: 1\n---\nb: 2\n", [(1, {"a": 1}), (2, {"b": 2})]),
        ('{"a": 1}\n\n{"b": 2}{"c": 3}', [(1, {"a": 1}), (3, {"b": 2}), (3, {"c": 3})]),
        ('{"a": 1}\n---\n{"b": 2}', [(1, {"a": 1}), (2, {"b": 2})]),
        ("[a, b]", [(1, ["a", "b"])]),
        ("# nothing\n", []),
    ],
)
def test_streams(text, values):
    assert list(parse_stream(text, "f")) == values


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[
            (each, each)
            for each in ("on", "no", "True", "0.10", "007", "1e3", "2026-01-01", "1:30")
        ],
        *[("true", True), ("~", None), ("", None), ("-3", -3), ("0.5", 0.5)],
        *[("'3'", "3"), ("!!str 3", "3")],
    ],
)
def test_a_scalar_is_what_it_looks_like(written, value):
    found = parse_document(f"a: {written}", "f").data["a"]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: 2\na: 3", 3, "appears twice"),
        ('{"a": 1, "a": 2}', 1, "appears twice"),
        ("a:\n\tb: 1", 2, "tab"),
        ("a: 1\nb:\xa02\n", 2, "non-breaking"),
        ("a: {{ b }}", 1, "needs quotes"),
        ("a: !!python/name:os.getcwd", 1, "YAML tag"),
        ("a: &x 1\nb: *x", 2, "aliases are not accepted"),
        ("? [a]\n: 1", 1, "not text"),
        ("a: 1\nb: \x1b", 2, "U+001B"),
        ("a: 1\n---\nb: 2", 2, "second document"),
        ('{"a": 1}\n{"b": ', 2, "not valid JSON"),
        ("a: 'open", 1, "not valid YAML"),
        ("[" * 101 + "]" * 101, 1, "deeper than the limit"),
        ("a: " + "[" * 100 + "]" * 100, 1, "deeper than the limit"),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_refusals_name_the_line_and_the_cause(text, line, cause):
    with pytest.raises(DocumentError) as caught:
        parse_document(text, "f")
    assert str(caught.value).startswith(f"f:{line}: ")
    assert cause in str(caught.value)


def test_unreadable_files(tmp_path):
    (tmp_path / "binary").write_bytes(b"\x89PNG\x00\x81")
    for name, cause in [("binary", "known encoding"), ("gone", "No such file"), (".", "directory")]:
        with pytest.raises(DocumentError, match=cause):
            read_document(tmp_path / name)


def test_aliases_on_request_are_copies():
    data = parse_document("a: &x {k: [1], j: 1}\nb: {<<: *x, j: 2}", "f", aliases=True).data
    assert data["b"] == {"k": [1], "j": 2}
    assert data["b"]["k"] is not data["a"]["k"]
    with pytest.raises(DocumentError, match="no anchor"):
        parse_document("a: &x [*x]", "f", aliases=True)


def test_line_of_falls_back_to_the_deepest_key_that_exists():
    document = parse_document(TEXT, "f")
    paths = [("steps", 0, "text"), ("steps", 0, "gone"), ("steps", 5), ("gone",)]
    assert [document.line_of(path) for path in paths] == [4, 3, 2, 1]


def test_files_past_a_limit_are_refused_within_capped_memory(tmp_path):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    files = {
        "aliases": ("a0: &a0 [x]\n" + aliases, "aliases stand for more"),
        "json": ("[" * 1_000_000, "deeper than the limit"),
        "flow": ("a: " + "{a: " * 500_000, "deeper than the limit"),
        "block": ("- " * 1_000_000, "deeper than the limit"),
        "large": ("#" * (MAX_BYTES + 1), "limit of 4 MiB"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    errors = run_capped(
        "from kube.text.documents import read_document",
        "read_document(path, aliases=True)",
        [tmp_path / name for name in files],
    )
    for error, (_, cause) in zip(errors, files.values(), strict=True):
        assert cause in error


QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)
WORDS = st.text(st.characters(codec="utf-8"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@QUICK
@given(VALUES)
def test_what_other_writers_print_comes_back(value):
    for write in (json.dumps, yaml.safe_dump):
        assert parse_document(write({"a": value}), "f").data == {"a": value}


@QUICK
@given(st.text("a1:-?[]{},&*!|>'\"\\#%<\n\t \ufeff\x85\u2028", max_size=20))
def test_any_text_gives_data_or_a_located_error(text):
    try:
        document = parse_document(text, "f", aliases=True)
    except DocumentError as error:
        assert error.line >= 1
    else:
        assert document.line_of(["a", 0]) >= 1


@pytest.mark.parametrize("text", ["a: €5", "a: °C", "a: 🚀", "½: 1", "# ~^~^~^ —\na: 1", "a: Ã©"])
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert file_text(text.encode()) == (text, "")


@pytest.mark.parametrize("text", ["name: café\n\n", "a: €5\n"])
def test_a_short_windows_file_is_not_taken_for_utf_16(text):
    assert file_text(text.encode("cp1252")) == (text, "Windows-1252")
