"""Drills from the alert to the debrief."""

from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from runbooks.catalog import Catalog
from runbooks.core.errors import UserError
from runbooks.format.common import listed
from runbooks.journal import events as e
from runbooks.report.note.drill import drill_note
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.training.curriculum import EXAM
from runbooks.training.diagnosis import FALSE_ALARM, NOTHING, Diagnosis
from runbooks.training.roster import incident_named, playable
from tests.harness.merging import conflict
from tests.runbooks.training.trainee import answer_all, diagnose, right, work, wrong

LOST = "cluster-namespace-missing"
TWO = "git-host-key-rejected+workload-not-ready"


def scenario(name, **changes):
    return replace(load_scenario(find_scenarios()[name]), **changes)


def asked(drill, topic):
    return next(each for each in drill.diagnosis.asked if each.topic == topic)


def minus_one(question):
    """Gives the right answer unless -1 is on offer, which it tries."""
    option = next((each for each in question.options if "-1" in each.text), question.answer)
    question.try_out(option)
    return option


def nothing(question):
    return next(x for x in question.options if x.text.startswith(("Nothing", "Wait")))


@pytest.mark.sampled(one_in=3)
@pytest.mark.parametrize(
    "runbook",
    [x.runbook.id for x in Catalog() if not (x.runbook.only_notices or x.runbook.is_procedure)],
)
def test_every_runbook_has_a_drill_that_can_be_played_to_its_recovery(runbook, curriculum, drill):
    def right_after_trying_the_rest(question):
        for option in question.options:
            question.try_out(option)
        return question.answer

    [incident] = [x for unit in curriculum.units for x in unit.incidents if x.name == runbook]
    played = work(diagnose(drill(incident)), right_after_trying_the_rest)
    assert [each.row.runbook.id for each in played.situation.faults] == [runbook]
    assert played.attempt.percent == 100 and played.course.questions
    assert played.attempt.events(e.RunEnded)[0].outcome == "resolved"
    trials = (line for q in played.course.questions for x in q.trials.values() for line in x)
    assert not [line for line in trials if "could not be done" in line.text]


def test_an_alert_is_shared_by_several_faults_and_by_a_healthy_installation(curriculum):
    by_symptom = defaultdict(list)
    for each in curriculum.singles:
        text = each.scenario.drill
        assert text.symptom and text.decision and text.because and text.hints, each.name
        by_symptom[text.symptom].append(each.is_healthy)
    assert all(any(each) and each.count(False) > 2 for each in by_symptom.values())


def test_every_question_has_enough_answers_and_all_differ(curriculum, unplayed):
    for incident in [*curriculum.singles, *curriculum.doubles]:
        for question in answer_all(Diagnosis(unplayed(incident).situation, 1), right).asked:
            texts = [each.text for each in question.options]
            least = {"decision": 3, "another": 3, "object": 4}.get(question.topic, 5)
            assert len(set(texts)) == len(texts) >= least, (incident.name, texts)


def test_the_trace_shows_no_other_stage_than_the_answer(curriculum, unplayed):
    situations = (unplayed(each).situation for each in curriculum.singles)
    misleading = [
        each.incident.name
        for each in situations
        for fault in each.faults
        if fault.stage and each.stops and fault.stage not in each.stops
    ]
    # The trace cannot see that a running controller fails to list GitRepos.
    assert misleading == ["gitrepo-status-shape"]


def test_the_curriculum_has_eight_first_drills_and_pairs_that_do_not_collide(curriculum):
    assert len(curriculum.first.incidents) == 8 and len(curriculum.doubles) == 6
    assert not [each.name for each in curriculum.doubles if conflict(*each.parts)]
    in_units = [each for unit in curriculum.units for each in unit.incidents]
    assert Counter(in_units) == Counter([*curriculum.singles, *curriculum.doubles])


def test_a_mystery_is_sometimes_healthy_and_an_exam_has_every_sort(curriculum):
    picks = [curriculum.mystery(seed) for seed in range(300)]
    assert 30 < sum(each.is_healthy for each in picks) < 90 and len(set(picks)) > 45
    for exam in map(curriculum.exam, range(20)):
        names = [part.name for each in exam for part in each.parts]
        assert len(exam) == len(EXAM) and len(set(names)) == len(names) == len(EXAM) + 1
        assert any(each.is_healthy for each in exam)


def test_the_seed_decides_names_and_order(drill):
    def attempt(seed):
        played = diagnose(drill(LOST, seed))
        return [[each.text for each in x.options] for x in played.diagnosis.asked]

    first, again, other = attempt(1), attempt(1), attempt(2)
    assert first == again and set(first[0]) != set(other[0])
    assert "edge-" not in str(first)


def test_wrong_causes_are_cases_of_the_same_stage(drill, catalog):
    played = diagnose(drill("agent-bootstrap-stuck"))
    near = {x.runbook.title for x in catalog if "connected" in listed(x.runbook.stage)}
    titles, _, cases = zip(
        *(x.text.partition(". ") for x in asked(played, "cause").options[:-1]), strict=True
    )
    assert set(titles) <= near and all(cases)
    assert catalog["cluster-offline"].runbook.title not in titles, "It is a symptom here."


@pytest.mark.parametrize(
    ("name", "also_true"),
    [
        ("git-job-failed", "Fleet cannot read a fleet.yaml of this commit"),
        ("workload-not-ready", "The node cannot pull IMAGE"),
        ("agent-tls-untrusted", "The CA that signed the certificate is not trusted"),
    ],
)
def test_a_more_general_cause_is_no_wrong_answer(drill, name, also_true):
    situation = drill(name).situation
    played = (answer_all(Diagnosis(situation, seed), right) for seed in range(60))
    assert not [x for each in played for q in each.asked for x in q.options if also_true in x.text]


def test_what_could_not_be_ruled_out_is_no_wrong_answer(drill, catalog):
    offline = scenario("cluster-offline").expect
    blind = scenario("agent-tls-untrusted", given_contexts=(), expect=offline)
    played = diagnose(drill(playable(blind)))
    doubts = {catalog[x].runbook.title for x in played.situation.faults[0].finding.could_be}
    wrongs = {x.text.partition(". ")[0] for x in asked(played, "cause").options if not x.right}
    assert doubts and not doubts & wrongs


@pytest.mark.parametrize("pick", [0, 1])
def test_two_faults_can_be_found_in_either_order_and_both_be_fixed(drill, pick):
    def choose(question):
        return [x for x in question.options if x.right][pick if question.topic == "object" else 0]

    played = diagnose(drill(TWO), choose)
    first = "fetched" if asked(played, "object").given.text.startswith("GitRepo") else "ready"
    assert asked(played, "stage").given.text.startswith(first)
    assert (played.attempt.score.points, played.attempt.score.out_of) == (20, 20)
    assert work(played).attempt.events(e.RunEnded)[0].outcome == "resolved"


def test_a_second_fault_that_is_missed_or_made_up_costs_points(drill):
    def but_for_another(choose):
        return lambda question: choose(question) if question.topic == "another" else question.answer

    missed = diagnose(drill(TWO), but_for_another(nothing)).attempt.score
    assert (missed.points, missed.out_of) == (10, 20)
    made_up = diagnose(drill(LOST), but_for_another(wrong)).attempt
    assert made_up.score.points == 10 - FALSE_ALARM and "a false alarm" in drill_note(made_up)


def test_seeing_nothing_is_right_only_where_nothing_is_broken(drill):
    healthy = diagnose(drill("healthy-rollout"), nothing).attempt
    assert healthy.percent == 100 and "A stuck one is many minutes old" in drill_note(healthy)
    assert [diagnose(drill(x), nothing).attempt.percent for x in (LOST, TWO)] == [0, 0]


def test_hints_cost_a_point_each_and_an_exam_has_none(drill):
    played, examined = drill(LOST), drill(LOST, way="exam", exam="a", number=1, of=8)
    for _ in range(5):
        played.take_hint()
        examined.take_hint()
    assert len(played.hints) == 2 and not examined.hints
    assert diagnose(played).attempt.score.points == 8


def test_recovery_earns_no_points(drill):
    played = work(diagnose(drill(LOST), wrong))
    assert played.attempt.events(e.RunEnded)[0].outcome == "resolved"
    assert played.attempt.percent == 0


def test_a_unit_of_one_stage_does_not_ask_for_it(drill):
    played = diagnose(drill(LOST, way="by-stage"))
    assert [x.topic for x in played.diagnosis.asked] == ["object", "cause", "decision", "another"]


def test_the_audit_file_has_no_answer_before_the_diagnosis_is_complete(drill, audit):
    played = drill(LOST)
    played.diagnosis.open_question.give(played.diagnosis.open_question.answer)
    assert played.alert in audit.read_text() and "namespace" not in audit.read_text()
    diagnose(played)
    assert LOST in audit.read_text()


def test_a_second_minus_one_does_nothing_and_the_drill_is_untouched(drill):
    played = work(diagnose(drill(LOST)), minus_one)
    trial = "\n".join(played.attempt.events(e.Quizzed)[-1].why_not)
    assert "+ spec.redeployAgentGeneration: -1" in trial
    # It only works on a copy that has the earlier fix, as the namespace must be back.
    assert "This time it worked" in trial
    bodies = [write.body.get("spec") for write in played.simulation.management.writes]
    assert bodies == [None, {"redeployAgentGeneration": 1}]
    assert "Sent a second time, it does nothing" in drill_note(played.attempt)


def test_a_nudge_that_leaves_the_cause_is_seen_to_fail(drill):
    question = work(diagnose(drill("git-auth-failed")), fix=False).course.questions[-1]
    [option] = [each for each in question.options if each.fix]
    assert "Still broken: The Git server rejects" in str(question.play_out(option.fix))


def test_the_debrief_holds_the_evidence_and_keeps_text_as_text(drill):
    page = "<b>down</b> \x1b[2J @all"
    played = diagnose(drill(playable(scenario(LOST, page=page, drill=None))), wrong)
    text = drill_note(played.attempt)
    assert "does not exist" in text and "kubectl --context management" in text
    assert f"You said: {asked(played, 'object').given.text}" in text and NOTHING not in text
    assert f"fleetmedic train {LOST} --seed 7" in text
    assert "`<b>down</b>`" in text and "\x1b" not in text


def test_no_explanation_leans_on_a_look_alike_that_is_not_shown(drill, catalog):
    played = diagnose(drill("agent-bootstrap-stuck"), wrong)
    said = drill_note(played.attempt) + str([x.why for x in asked(played, "cause").options])
    signs = [each.sign for each in catalog["agent-bootstrap-stuck"].runbook.look_alikes]
    assert signs and not [each for each in signs if each in said]


@pytest.mark.parametrize(
    ("name", "change", "says"),
    [
        (LOST, {"page": "", "drill": None}, "Add `page`"),
        ("healthy", {"drill": None}, "has no cause to find"),
        ("healthy", {"start_on": "edge-1"}, "cannot show that it is healthy"),
        (LOST, {"layers": ()}, "does not find the fault"),
    ],
)
def test_a_scenario_without_a_sure_answer_is_refused(drill, name, change, says):
    with pytest.raises(UserError, match=says):
        drill(playable(scenario(name, **change)))


@pytest.mark.parametrize(
    ("name", "says"),
    [
        (f"{LOST}+agent-bootstrap-stuck", "the same `installation`"),
        (f"{LOST}+{LOST}", "only if they are different"),
        (f"{LOST}+healthy", "has no cause to find"),
        (f"{LOST}+cluster-ofline", "Did you mean `cluster-offline`"),
    ],
)
def test_a_pair_that_cannot_be_played_is_refused(catalog, name, says):
    with pytest.raises(UserError, match=says):
        incident_named(name, catalog)
