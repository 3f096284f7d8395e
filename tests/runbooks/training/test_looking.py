"""What a trainee can see before naming the cause."""

import pytest
from runbooks.training.browsing import Browser, contexts_of

from kube.errors import Forbidden
from kube.objects import Ref


def test_everything_can_be_listed_and_opened_without_a_secret_showing(drill):
    simulation = drill("agent-leader-election-panic").simulation
    secret = {"metadata": {"namespace": "default", "name": "a"}, "data": {"key": "aHVudGVyMg=="}}
    simulation.management.put({"apiVersion": "v1", "kind": "Secret", **secret})
    assert simulation.management.peek(Ref("secrets", "default", "a"))["data"]
    texts = []
    for context in contexts_of(simulation):
        browser = Browser(simulation, context)
        for resource in browser.resources:
            for row in browser.rows(resource):
                texts += [*row.cells, *(line.text for line in browser.describe(row))]
                texts += [browser.yaml(row).text] if context == "management" else []
                if resource == "pods":
                    texts += [f"{each.command} {each.text}" for each in browser.logs(row)]
    seen = "\n".join(texts)
    assert "waiting: CrashLoopBackOff" in seen and "--previous" in seen and "panic" in seen
    assert "aHVudGVyMg" not in seen


def test_events_stand_with_their_object(drill):
    simulation = drill("healthy").simulation
    browser = Browser(simulation, "management")
    repo, other = browser.rows("gitrepos.fleet.cattle.io")
    event = {"apiVersion": "v1", "kind": "Event", "type": "Warning", "reason": "Failed"}
    event |= {"metadata": {"namespace": "fleet-default", "name": "e"}, "message": "no route"}
    simulation.management.put(
        event | {"involvedObject": {"kind": "GitRepo", "name": repo.ref.name}}
    )
    assert "Warning Failed: no route" in str(list(browser.describe(repo)))
    assert "no route" not in str(list(browser.describe(other)))
    assert browser.rows("events")[0].cells[1:] == ("Failed", f"GitRepo/{repo.ref.name}", "no route")


def test_what_a_scenario_forbids_cannot_be_seen(drill):
    simulation = drill("healthy").simulation
    simulation.management.forbid("pods/log")
    browser = Browser(simulation, "management")
    with pytest.raises(Forbidden):
        browser.logs(browser.rows("pods")[0])
