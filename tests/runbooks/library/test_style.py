"""What keeps the built-in library easy to read and to change."""

import re
from collections import defaultdict

import pytest
import yaml
from jinja2 import nodes

from runbooks.catalog import BUILT_IN, UNEXPLAINED, Catalog
from runbooks.catalog.written import texts_in
from runbooks.format.runbook import SharedFile
from runbooks.language.jinja import ENVIRONMENT

CATALOG = Catalog()
RUNBOOKS = {each.runbook.id: each.runbook for each in (*CATALOG, CATALOG[UNEXPLAINED])}
PARTS = RUNBOOKS | {"shared": SharedFile(1, probes=CATALOG.shared.probes)}
LONGEST_EXPRESSION = 100
# Anything shorter is a word or two that different messages have in common.
SHORTEST_MESSAGE = 20


def templates(part):
    for text in texts_in(part):
        if text.language in ("template", "expression"):
            yield text.source if text.language == "template" else f"{{{{ {text.source} }}}}"


@pytest.mark.parametrize("name", PARTS)
def test_an_expression_fits_on_a_line_and_no_choice_holds_another(name):
    choices = (nodes.If, nodes.CondExpr)
    for source in templates(PARTS[name]):
        for expression in re.findall(r"(?s)\{[{%]-?(.*?)-?[%}]\}(?!\})", source):
            assert len(" ".join(expression.split())) <= LONGEST_EXPRESSION, expression
        for choice in ENVIRONMENT.parse(source).find_all(choices):
            assert not any(choice.find_all(choices)), source


@pytest.mark.parametrize("name", RUNBOOKS)
def test_whatever_is_conditional_says_when_in_words(name):
    steps = RUNBOOKS[name].steps
    variants = [
        x for step in steps if step.manual for x in (*step.manual.either, *step.manual.also)
    ]
    assert [each for each in (*steps, *variants) if each.when and not each.if_] == []
    assert RUNBOOKS[name].cases or RUNBOOKS[name].is_procedure or name == UNEXPLAINED


def test_each_example_says_where_it_comes_from():
    cases = (case for runbook in RUNBOOKS.values() for case in runbook.cases)
    assert [case.id for case in cases if case.examples and not case.origins] == []


def pattern_nodes(node, is_pattern=False):
    """An alias is the same node as its anchor."""
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from pattern_nodes(value, key.value in ("matches", "and_matches", "symptoms"))
    elif isinstance(node, yaml.SequenceNode):
        for each in node.value:
            yield from pattern_nodes(each, is_pattern)
    elif is_pattern:
        yield node


def test_no_message_pattern_stands_twice():
    places = defaultdict(set)
    for path in (*BUILT_IN.glob("*.yaml"), *BUILT_IN.glob("shared/*.yaml")):
        for node in pattern_nodes(yaml.compose(path.read_text(), yaml.CSafeLoader)):
            for choice in re.findall(r"(?:\((?:[^()]|\([^()]*\))*\)|[^|])+", node.value):
                message = choice.removeprefix("(?i)").lower()
                places[message].add(f"{path.name}:{node.start_mark.line + 1}")
    twice = {k: v for k, v in places.items() if len(v) > 1 and len(k) >= SHORTEST_MESSAGE}
    # This only starts a log line, by which two probes pick the lines that they read.
    assert len(places) > 200 and twice.keys() == {"current credential failed"}
