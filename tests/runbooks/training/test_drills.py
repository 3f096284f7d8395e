"""Drills from the page to the debrief."""

from collections import Counter
from dataclasses import replace

import pytest

from runbooks.catalog import Catalog
from runbooks.core.errors import UserError
from runbooks.journal import events as e
from runbooks.journal.history import load_run
from runbooks.report.note import incident_note
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.training import roster
from runbooks.training.causes import HEALTHY
from runbooks.training.debrief import debrief_markdown
from runbooks.training.drill import RECOVERY_WORTH
from tests.runbooks.training.trainee import play, right

LOST = "cluster-namespace-missing"


def wrong(question):
    return next(each for each in question.options if not each.right)


def minus_one(question):
    """Gives the right answer unless -1 is on offer, which it tries."""
    option = next((each for each in question.options if "-1" in each.text), question.answer)
    question.try_out(option)
    return option


@pytest.fixture(scope="module")
def drills(catalog):
    return roster.drills(catalog)


@pytest.mark.sampled(one_in=3)
@pytest.mark.parametrize(
    "runbook",
    [x.runbook.id for x in Catalog() if not (x.runbook.only_notices or x.runbook.is_procedure)],
)
def test_every_runbook_has_a_drill_that_can_be_played_to_a_full_score(runbook, drills, drill):
    def right_after_trying_the_rest(question):
        for option in question.options:
            question.try_out(option)
        return question.answer

    [scenario] = [each for each in drills if each.name == runbook]
    played = play(drill(scenario), right_after_trying_the_rest)
    assert played.row.runbook.id == runbook
    assert played.scenario.drill.hints and played.course.questions and played.recovered
    assert played.score.points == played.score.out_of
    trials = [line.text for q in played.questions for each in q.trials.values() for line in each]
    assert not [text for text in trials if "could not be done" in text]


def test_a_second_minus_one_does_nothing_and_the_drill_is_untouched(drill):
    played = play(drill(LOST), minus_one)
    question = played.questions[-1]
    trial = "\n".join(line.text for line in question.trials[question.given])
    assert "+ spec.redeployAgentGeneration: -1" in trial
    # It only works on a copy that has the earlier fix, as the namespace must be back.
    assert "This time it worked" in trial
    assert "Sent a second time, it does nothing" in trial
    bodies = [write.body.get("spec") for write in played.simulation.management.writes]
    assert bodies == [None, {"redeployAgentGeneration": 1}]
    assert played.score.out_of - played.score.points == question.worth > 0
    assert "Sent a second time" in debrief_markdown(played)


def test_a_nudge_that_leaves_the_cause_is_seen_to_fail(drill):
    question = play(drill("git-auth-failed"), fix=False).questions[-1]
    [option] = [each for each in question.options if each.fix]
    assert "Still broken: The Git server rejects" in str(question.play_out(option.fix))


def test_the_seed_decides_names_and_order(drill):
    def attempt(seed):
        played = play(drill(LOST, seed))
        return played.scenario.page, [[x.text for x in q.options] for q in played.questions]

    first, again, other = attempt(1), attempt(1), attempt(2)
    assert first == again
    assert first[0] != other[0] and first[1][1:] != other[1][1:]
    assert "edge-" not in first[0]


def test_wrong_causes_are_look_alikes_and_each_is_explained(drill, catalog):
    cause = drill(LOST).cause
    alike = {
        catalog[x.runbook].runbook.title for x in catalog[LOST].runbook.look_alikes if x.runbook
    }
    wrongs = [each for each in cause.options if not each.right]
    titles, _, cases = zip(*(each.text.partition(". ") for each in wrongs), strict=True)
    assert len(wrongs) == 4 and set(titles) <= alike | {HEALTHY}
    assert all(cases[:3]) and "only creates it again" in cause.answer.text
    assert all(each.why for each in cause.options)
    assert "does not exist" in cause.answer.why


def test_what_could_not_be_ruled_out_is_no_wrong_answer(drill, catalog):
    blind = replace(load_scenario(find_scenarios()["agent-tls-untrusted"]), given_contexts=())
    played = drill(blind)
    doubts = {catalog[x].runbook.title for each in played.row.findings for x in each.could_be}
    wrongs = {x.text.partition(". ")[0] for x in played.cause.options if not x.right}
    assert doubts and not doubts & wrongs


def test_hints_cost_a_point_each_and_run_out(drill):
    def helped(question):
        for _ in range(5):
            question.take_hint()
        return question.answer

    played = play(drill(LOST), helped)
    assert played.cause.hints == played.scenario.drill.hints
    assert played.cause.points == played.cause.worth - len(played.cause.hints)
    assert played.course.questions
    for question in played.course.questions:
        assert question.points == question.worth - 1
        assert str(question.options.index(question.answer) + 1) not in question.hints[0]


def test_giving_up_never_scores_better_than_trying(drill):
    def cause_only(question):
        return right(question) if "cause" in question.text else wrong(question)

    tried, gave_up = play(drill(LOST), cause_only), play(drill(LOST), cause_only, fix=False)
    assert len(gave_up.questions) < len(tried.questions)
    assert gave_up.score.out_of == tried.score.out_of
    assert gave_up.score.points == gave_up.cause.worth
    assert tried.score.points == gave_up.score.points + RECOVERY_WORTH > gave_up.score.points
    assert "The incident was not resolved" in debrief_markdown(gave_up)


def test_scores_are_read_from_the_journal(drill):
    play(drill(LOST, 1), wrong, fix=False)
    journal = play(drill("healthy", 2)).session.journal.path
    drill("git-auth-failed")
    attempts = roster.past_attempts(journal)
    scores = {name: [(x.seed, x.percent) for x in each] for name, each in attempts.items()}
    assert scores == {LOST: [(1, 0)], "healthy": [(2, 100)]}
    record = load_run(journal, "last")
    assert [each.given for each in record.events(e.Quizzed)] == [HEALTHY]
    assert "healthy" in incident_note(record)


def test_a_mystery_is_sometimes_healthy(drills):
    picks = Counter(roster.mystery(drills, seed).name for seed in range(300))
    assert 30 < picks["healthy"] + picks["healthy-rollout"] < 90
    assert len(picks) > 25


def test_the_debrief_holds_the_evidence_and_keeps_text_as_text(drill):
    scenario = replace(load_scenario(find_scenarios()[LOST]), page="<b>down</b> \x1b[2J @all")
    played = play(drill(scenario), wrong)
    text = debrief_markdown(played)
    assert played.row.findings[0].evidence[0] in text
    assert f"You said: {played.cause.given.text}" in text
    assert f"fleetmedic train {LOST} --seed 7" in text
    assert r"\<b\>down" in text and "\x1b" not in text


@pytest.mark.parametrize(
    ("name", "change", "says"),
    [
        (LOST, {"page": ""}, "Add `page`"),
        ("healthy", {"drill": None}, "has no cause to find"),
        ("healthy", {"start_on": "edge-1"}, "cannot show that it is healthy"),
    ],
)
def test_a_scenario_without_a_sure_answer_is_refused(drill, name, change, says):
    with pytest.raises(UserError, match=says):
        drill(replace(load_scenario(find_scenarios()[name]), **change))
