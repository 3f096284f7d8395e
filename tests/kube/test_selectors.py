import pytest

from kube.selectors import from_label_selector, parse_selector

LABELS = {
    "web": {"app": "web", "tier": "a"},
    "db": {"app": "db", "example.com/zone": "1"},
    "blank": {"app": ""},
    "none": {},
}
SELECTORS = {
    "": "web db blank none",
    "app=web": "web",
    " app == web , tier ": "web",
    "app!=web": "db blank none",
    "app=": "blank",
    "app": "web db blank",
    "!app": "none",
    "app in (web, db),!tier": "db",
    "app notin (web,db)": "blank none",
    "app in (web,)": "web blank",
    "example.com/zone=1": "db",
    "app=web,app=db": "",
}


def matching(selector):
    return {name for name, labels in LABELS.items() if selector.matches(labels)}


@pytest.mark.parametrize(("text", "names"), SELECTORS.items())
def test_selects(text, names):
    assert matching(parse_selector(text)) == set(names.split())


def test_the_real_server_agrees(management):
    for name, labels in LABELS.items():
        metadata = {"name": name, "namespace": "shop", "labels": labels}
        management.put({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})
    for text, names in SELECTORS.items():
        printed = management.kubectl("get", "configmaps", "-n", "shop", "-l", text, "-o", "name")
        assert set(printed.replace("configmap/", "").split()) == set(names.split()), text


@pytest.mark.parametrize("text", ["=a", "a=b,", "a=b c", "a in b", "!a=b", "a=é", "a=" + "x" * 64])
def test_bad_syntax_shows_an_example(text):
    with pytest.raises(ValueError, match="write one like"):
        parse_selector(text)


def test_equalities_are_the_labels_that_every_match_has():
    assert parse_selector("a=1,b!=2,c in (3),d in (4,5),e").equalities == {"a": "1", "c": "3"}


def test_label_selectors_of_objects():
    expressions = [
        {"key": "app", "operator": "NotIn", "values": ["db"]},
        {"key": "app", "operator": "Exists"},
    ]
    assert matching(from_label_selector({"matchExpressions": expressions})) == {"web", "blank"}
    assert matching(from_label_selector({"matchLabels": {"app": "db"}})) == {"db"}
    assert matching(from_label_selector({"matchLabels": None})) == set(LABELS)


@pytest.mark.parametrize(
    "selector",
    [
        {"matchLabels": ["a"]},
        {"matchLabels": {"a": ["b"]}},
        {"matchExpressions": "a"},
        {"matchExpressions": [{"key": "a"}]},
        {"matchExpressions": [{"key": "a", "operator": "In", "values": []}]},
        {"matchExpressions": [{"key": "a", "operator": "Exists", "values": ["b"]}]},
    ],
)
def test_a_malformed_label_selector_is_refused(selector):
    with pytest.raises(ValueError, match="label"):
        from_label_selector(selector)
