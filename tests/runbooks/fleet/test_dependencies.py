import pytest

from runbooks.core.errors import Unknown
from runbooks.fleet.dump import open_evidence
from tests.kube.dumps.builders import save
from tests.runbooks.fleet.objects import call, deployment, fleet

APPLIED = {"appliedDeploymentID": "s-1:1"}


def condition(kind, status, message=""):
    return [{"type": kind, "status": status, "message": message}]


def ready(name, **changes):
    status = {"ready": True, "nonModified": True, "conditions": condition("Ready", "True")}
    return deployment(name, **APPLIED | status | changes)


def modified(name, **changes):
    return ready(
        name, nonModified=None, conditions=condition("Ready", "False", "edited"), **changes
    )


def waiting(name, *wanted, says=""):
    references = [{"name": each} if isinstance(each, str) else each for each in wanted]
    conditions = condition("Deployed", "False", says)
    return deployment(name, spec={"dependsOn": references}, conditions=conditions)


def follow(*objects):
    return call("blocked_by", list(objects), deployment=objects[0])


@pytest.mark.parametrize(
    ("obj", "state"),
    [
        (deployment("a"), "WaitApplied"),
        (waiting("a"), "ErrApplied"),
        (ready("a", ready=None), "NotReady"),
        (modified("a", spec={"stagedDeploymentID": "s-2:1"}), "OutOfSync"),
        (modified("a"), "Modified"),
        (ready("a"), "Ready"),
    ],
)
def test_states(obj, state):
    assert call("deployment_state", [], deployment=obj) == state


def test_the_chain_ends_at_what_fails_by_itself():
    applied_before = modified("crds", spec={"dependsOn": [{"name": "gone"}]})
    found = follow(
        waiting("web", "dns", "db", "cache", {}),
        waiting("db", "crds"),
        waiting("cache", "crds"),
        ready("dns"),
        applied_before,
        ready("crds", on="b"),
    )
    assert found == {
        "blocked": True,
        "waits_for": ["db", "cache"],
        "chain": ["web", "db", "crds"],
        "roots": [
            {"namespace": "home-a", "name": "crds", "state": "Modified", "message": "edited"}
        ],
        "missing": [],
        "cycle": [],
    }


def test_selectors_and_accepted_states():
    base = {"selector": {"matchLabels": {"tier": "base"}}}
    others = ready("dns", labels={"tier": "base"}), modified("db", labels={"tier": "base"})
    assert follow(waiting("web", base), *others)["waits_for"] == ["db"]
    lenient = waiting("web", base | {"acceptedStates": ["Ready", "Modified"]})
    assert not any(follow(lenient, *others).values())


def test_the_agents_message_decides_where_versions_differ():
    updating = ready("db", appliedDeploymentID="s-0:1")
    assert not follow(waiting("web", "db"), updating)["blocked"]
    says = "dependent bundle(s) are not ready: [dns db]"
    assert follow(waiting("web", "db", says=says), updating)["roots"][0]["state"] == "WaitApplied"


def test_a_cycle_reads_alike_from_everywhere():
    objects = [waiting("web", "c"), waiting("c", "a"), waiting("a", "b"), waiting("b", "c")]
    for start in objects:
        found = call("blocked_by", objects, deployment=start)
        assert (found["cycle"], found["roots"]) == (["a", "b", "c", "a"], [])
    assert follow(waiting("a", "a"))["cycle"] == ["a", "a"]


@pytest.mark.parametrize(
    ("wanted", "reason", "nearest"),
    [
        ("db", "no-such-bundle", ["infra-db"]),
        ("infra-bd", "no-such-bundle", ["infra-db"]),
        ("infra-db", "not-targeted", ["infra-db"]),
        ({"selector": {"matchLabels": {"a": "b"}}}, "labels-differ", ["dns"]),
        ({"selector": {"matchLabels": ["a"]}}, "invalid-selector", []),
    ],
)
def test_missing_dependencies(wanted, reason, nearest):
    bundles = fleet("Bundle", "ws/infra-db"), fleet("Bundle", "ws/dns", {"a": "b"})
    elsewhere = ready("infra-db", on="b"), ready("db", workspace="other")
    found = follow(
        waiting("web", "api"), waiting("api", wanted), ready("dns"), *bundles, *elsewhere
    )
    [missing] = found["missing"]
    assert (missing["wanted_by"], missing["reason"], missing["nearest"]) == ("api", reason, nearest)
    assert (found["chain"], found["roots"]) == (["web", "api"], [])


def test_what_is_not_seen_is_not_missing(tmp_path):
    web = waiting("web", "db")
    with pytest.raises(Unknown):
        call("blocked_by", open_evidence([save(tmp_path / "web.yaml", web)]), deployment=web)
    with pytest.raises(Unknown, match="dependsOn"):
        follow(deployment("web", spec={"dependsOn": "db"}))
