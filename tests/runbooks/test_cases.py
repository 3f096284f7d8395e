"""A row of `cases`, and the parts of the format that keep templates simple."""

import pytest

from runbooks.journal import events as e
from runbooks.report.note import incident_note
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from tests.harness.cli import fleetmedic
from tests.runbooks.workshop import transcript

TABLE = """
target: widgets.example.com
cases:
  - id: version-not-found
    matches: 'no widget version found for (?P<version>\\S+)'
    example: no widget version found for shop-9.9.9
    cause: The registry has no {{ match.version }}.
    do: Correct the version.
    commands: ["{{ kubectl }} edit widgets {{ target.metadata.name }}"]
  - id: frozen
    when: [{field: spec.frozen, is: set}]
    cause: It is frozen.
    bug: https://example.com/7
    fixed_in: 0.16.2
    do: Thaw it.
  - id: anything
    matches: widget
    example: the widget broke
    cause: It broke.
    do: Repair it.
detect: {where: [{expr: cause}], evidence: It fails.}
"""
BY_HAND = "steps: [{id: repair, manual: {with_cause: true}}]"
EXPLAIN = "steps: [{id: look, explain: Look.}]"


def widget(shop, message, spec="{}"):
    shop.scenario(f"""
        installation: none
        management:
          objects:
            - apiVersion: example.com/v1
              kind: Widget
              metadata: {{name: web, namespace: store}}
              spec: {spec}
              status: {{conditions: [{{type: Synced, status: "False", message: '{message}'}}]}}
        expect: {{findings: [{{runbook: case, target: store/web}}]}}
    """)


def causes(shop):
    report = triage(simulated_clusters(shop.simulation), shop.catalog)
    return [(each.runbook.id, each.cause and each.cause.id) for each in report.findings]


@pytest.mark.parametrize(
    ("message", "spec", "found"),
    [
        ("No widget version found for a-1", "{frozen: true}", [("case", "version-not-found")]),
        ("the widget is late", "{frozen: true}", [("case", "frozen")]),
        ("the widget is late", "{}", [("case", "anything")]),
        ("something else", "{}", []),
    ],
)
def test_the_first_case_that_applies_is_the_cause(shop, message, spec, found):
    shop.runbook(TABLE + EXPLAIN)
    widget(shop, message, spec)
    assert causes(shop) == found


@pytest.mark.parametrize("steps", [BY_HAND, EXPLAIN])
def test_a_row_gives_the_run_and_the_note_its_cause_and_its_advice_once(shop, steps):
    shop.runbook(TABLE + steps)
    widget(shop, "no widget version found for a-1")
    state = shop.run()
    told = transcript(state)
    assert "Cause: The registry has no a-1." in told
    assert told.count("Correct the version.") == 1
    assert "kubectl --context management -n store edit widgets web" in told
    assert "The registry has no a-1." in incident_note(state).partition("## Timeline")[0]


def test_a_known_bug_is_named_with_its_fix(shop):
    shop.runbook(TABLE + EXPLAIN)
    widget(shop, "late", "{frozen: true}")
    assert shop.run().events(e.Diagnosed)[0].cause.text == (
        "It is frozen. This is a known bug (https://example.com/7), fixed in Fleet 0.16.2."
    )


def test_a_group_cannot_cut_a_secret_out_of_its_message(shop):
    shop.runbook(TABLE.replace("for (?P<version>", "for (?:password=)?(?P<version>") + BY_HAND)
    widget(shop, "no widget version found for password=hunter2hunter2")
    assert "The registry has no" in transcript(shop.run())
    assert "hunter2" not in shop.journal.path.read_text()


SIBLING = """
target: widgets.example.com
cases_after: [case]
cases:
  - {id: late, matches: is late, example: the gadget is late, cause: It is late., do: Wait.}
detect: {where: [{condition: Synced, explained_by: other}], evidence: It is late.}
"""


def test_a_message_that_an_earlier_sibling_explains_is_not_found_again(shop):
    shop.runbook(TABLE + EXPLAIN)
    shop.runbook(SIBLING + EXPLAIN, id="other")
    widget(shop, "the widget is late")
    assert causes(shop) == [("case", "anything")]
    widget(shop, "the gadget is late")
    assert causes(shop) == [("other", "late")]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("example: the widget broke", "example: it broke", "does not match this case"),
        ("the widget broke", "no widget version found for x", "reaches `version-not-found` first"),
        ("match.version", "match.versoin", "`match.versoin` is not captured"),
        ("    example: the widget broke\n", "", "`matches` needs an `example`"),
        ("id: anything", "id: frozen", "`frozen` is used twice"),
        ("{expr: cause}", "{condition: A, explained_by: case/thawed}", "has no case `thawed`"),
        ("{field: spec.frozen, is: set}", "{expr: cause}", "need each other"),
    ],
)
def test_lint_finds_a_mistake_in_the_table(shop, old, new, said):
    shop.runbook(TABLE + EXPLAIN)
    widget(shop, "the widget is late", "{frozen: true}")
    assert fleetmedic("lint", shop.folder).code == 0
    shop.runbook(TABLE.replace(old, new) + EXPLAIN)
    done = fleetmedic("lint", shop.folder)
    assert (done.code, said in done.out) == (1, True), done.out


def test_lint_finds_an_example_that_a_sibling_takes(shop):
    shop.runbook(TABLE + EXPLAIN)
    shop.runbook(SIBLING.replace("the gadget", "the widget") + EXPLAIN, id="other")
    assert "reaches `anything` of case first" in fleetmedic("lint", shop.folder).out


ADVICE = """
target: clusters.fleet.cattle.io
probes:
  pods: {list: pods, side: downstream, namespace: "{{ agent.namespace }}"}
  size:
    first:
      - {when: [{some: pods, if_unknown: false}], text: "It has {{ pods | count('pod') }}."}
      - {text: It may have no pod.}
detect: {where: [{field: metadata.name, equals: edge-1}], evidence: "{{ size }}"}
steps:
  - id: advise
    manual:
      do: First.
      either:
        - {when: [{field: metadata.name, equals: edge-2}], do: Never.}
        - {do: Second., commands: ["{{ agent.kubectl }} get pods"]}
        - {do: Never.}
      also:
        - {if: it has pods, when: [{some: pods}], do: Third., commands: [echo third]}
"""


def test_advice_is_its_own_then_one_of_either_then_any_of_also(shop):
    shop.runbook(ADVICE)
    told = transcript(shop.run())
    assert "It has 1 pod." in told and "First.\nSecond.\nThird." in told
    assert "kubectl --context edge-1 -n cattle-fleet-system get pods\necho third" in told


def test_advice_that_could_not_be_checked_says_so_and_shows_no_command(shop):
    shop.runbook(ADVICE)
    shop.scenario("based_on: healthy-management-only")
    told = transcript(shop.run())
    assert "It may have no pod." in told and "echo third" not in told
    assert "Could not check whether it has pods. If so: Third." in told
    assert "kubectl --context DOWNSTREAM -n cattle-fleet-system get pods" in told
