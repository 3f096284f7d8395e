"""No write with a risk or a warning that nobody saw."""

from msgspec.structs import replace

from runbooks.engine.frontend import Acknowledge, Answer, Review
from runbooks.journal import events as e
from tests.runbooks.engine.sickness import (
    CURE,
    FIRST,
    HEAD,
    SICK,
    curing,
    outcome,
    set_spec,
    with_keys,
    written,
)
from tests.runbooks.workshop import Script, transcript

RISKY = with_keys(
    CURE,
    "guards:",
    "  - checks: nothing is lost",
    "    acknowledge: loss",
    "    that: [{field: spec.loses, is: unset}]",
    "    otherwise: It would lose {{ target.spec.loses }}.",
)


def test_an_acknowledgement_does_not_cover_a_target_whose_risk_came_later(sick):
    shop = sick(RISKY)
    set_spec(shop, "edge-1", loses="the shop")
    later = (Review, lambda _: set_spec(shop, "edge-2", loses="the shop"))
    frontend = curing(later, acknowledge=["loss"])
    state = shop.run(frontend)
    assert written(shop) == ["edge-1", "edge-3"]
    assert [request.late for request in frontend.asked(Acknowledge)] == [False, True]
    assert "This risk is new since the first preview" in state.ended.reason
    assert "Acknowledged: loss for fleet-default/edge-1 (" in transcript(state)


def test_an_acknowledgement_does_not_cover_a_risk_that_has_grown(sick):
    shop = sick(RISKY)
    set_spec(shop, "edge-1", loses="a test")
    later = (Review, lambda _: set_spec(shop, "edge-1", loses="a test and the ledger"))
    state = shop.run(curing(later, acknowledge=["loss"]), targets=FIRST)
    assert (outcome(state), written(shop)) == ("refused", [])


def test_a_risk_does_not_become_a_new_one_as_time_passes(sick):
    shop = sick(RISKY.replace("spec.loses }}", "status.agent.lastSeen | age }} of work"))
    set_spec(shop, "edge-1", loses="something")
    frontend = curing((Review, lambda _: shop.simulation.clock.sleep(2)), acknowledge=["loss"])
    assert outcome(shop.run(frontend, targets=FIRST)) == "resolved"


def test_a_risk_that_changes_all_the_time_is_asked_about_once(sick):
    shop = sick(RISKY)
    set_spec(shop, "edge-1", loses="one shop")
    grows = (Acknowledge, lambda _: set_spec(shop, "edge-1", loses="two shops"))
    frontend = curing(grows, acknowledge=["loss"])
    assert (outcome(shop.run(frontend, targets=FIRST)), written(shop)) == ("refused", [])
    assert len(frontend.asked(Acknowledge)) == 1


def test_every_risk_is_shown_before_it_is_accepted(shop):
    def copy(number):
        name = f"{{name: far-{number}}}"
        return f"{{like: Cluster/edge-1, metadata: {name}, spec: {{loses: app {number}}}}}"

    copies = ", ".join(map(copy, range(15)))
    shop.scenario((SICK % ("edge-1", "Well")).replace("Sick}}}]", f"Sick}}}}}}, {copies}]"))
    shop.runbook(HEAD + RISKY)
    frontend = Script()
    shop.run(frontend)
    [request] = frontend.asked(Acknowledge)
    assert all(f"far-{n}: It would lose app {n}." in request.risk for n in range(15))


def test_a_warning_that_appears_after_the_approval_needs_another_review(sick):
    shop = sick(
        with_keys(CURE, "warnings: [{when: [{field: spec.paused, is: set}], say: Paused.}]")
    )
    frontend = curing((Review, lambda _: set_spec(shop, "edge-1", paused=True)))
    shop.run(frontend, targets=FIRST)
    assert [review.preview.warnings for review in frontend.asked(Review)] == [[], ["Paused."]]
    assert written(shop) == []


def test_a_rare_warning_is_not_lost_behind_a_common_one(shop):
    copies = ", ".join(f"{{like: Cluster/edge-1, metadata: {{name: a{n}}}}}" for n in range(20))
    shop.scenario((SICK % ("edge-1", "Well")).replace("Sick}}}]", f"Sick}}}}}}, {copies}]"))
    common = "  - say: '{{ target.metadata.name }} restarts.'"
    rare = "  - {when: [{field: metadata.name, equals: edge-3}], say: It holds the ledger.}"
    shop.runbook(HEAD + with_keys(CURE, "warnings:", common, rare))
    [preview] = shop.run().events(e.Previewed)
    assert preview.warnings[3:] == ["And 20 more such warnings.", "It holds the ledger."]


def test_the_production_gate_does_not_depend_on_what_is_recorded(sick, monkeypatch):
    shop, frontend = sick(), Script((Review, Answer()))
    append = shop.journal.append

    def masking(run, time, event):
        if isinstance(event, e.RunStarted):
            event = replace(event, cluster=replace(event.cluster, context="[redacted]"))
        if isinstance(event, e.Previewed):
            event = replace(
                event, changes=[replace(x, context="[redacted]") for x in event.changes]
            )
        return append(run, time, event)

    monkeypatch.setattr(shop.journal, "append", masking)
    shop.run(frontend, targets=FIRST, production=frozenset({"management"}))
    assert (frontend.asked(Review)[0].type_all, written(shop)) == ("edge-1", [])
