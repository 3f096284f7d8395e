"""What the audit file says about a trainee: the next drill, missed questions and the report."""

import json

import pytest

from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.training.record import own_record
from runbooks.training.review import Study, missed_questions
from tests.harness.cli import fleetmedic
from tests.runbooks.training.trainee import NOW, diagnose, right, work, wrong

AUTH = "git-auth-failed"


@pytest.fixture
def command(audit):
    return lambda *words: fleetmedic(*words, "--audit-file", str(audit.with_name("audit.jsonl")))


def take_exam(drill, name, seed, *choices):
    """Of four incidents. None leaves that one without a diagnosis."""
    incidents = [AUTH, "cluster-offline", "healthy", "workload-not-ready"]
    for number, (incident, choose) in enumerate(zip(incidents, choices, strict=False), 1):
        played = drill(incident, seed, "exam", exam=name, number=number, of=4)
        if choose:
            diagnose(played, choose)


def test_new_drills_come_first_and_failed_ones_come_back(drill, curriculum, audit):
    unit, played = curriculum.first, []
    for seed in range(9):
        played.append(unit.next(own_record(audit), seed))
        diagnose(drill(played[-1], seed), wrong if seed == 2 else right)
    assert len(set(played)) == 8 and played[8] is played[2]
    assert unit.passed(own_record(audit)) == 8


def test_a_drill_that_was_chosen_by_its_name_is_not_passed(drill, audit):
    diagnose(drill(AUTH, way="by-name"))
    assert not own_record(audit).has_passed(AUTH)


def test_a_missed_question_comes_back_and_a_known_one_does_not(drill, audit, catalog):
    def miss_the_last(question):
        return wrong(question) if "expired" in question.text else question.answer

    def questions(choose):
        return [each.text for each in work(diagnose(drill(AUTH)), choose).course.questions]

    *known, missed = questions(miss_the_last)
    assert known and questions(wrong) == [missed]
    [question] = missed_questions(own_record(audit), catalog, 1)
    question.give(question.answer)
    Study(Journal(audit), e.DrillBegan("review", 1), "Review").note(question)
    assert not missed_questions(own_record(audit), catalog, 1) and not questions(wrong)


def test_the_report_grades_first_attempts_and_counts_what_was_abandoned(drill, command):
    take_exam(drill, "a", 1, right, wrong, None)
    take_exam(drill, "b", 1, right, right, right, right)
    take_exam(drill, "c", 2, right, right, right, right)
    drill(AUTH)
    [trainee] = json.loads(command("train", "--report", "-o", "json").out)["trainees"]
    assert [(x["percent"], x["result"], x["finished"]) for x in trainee["exams"]] == [
        (25, "abandoned", 2),
        (100, "repeat, not graded", 4),
        (100, "passed", 4),
    ]
    stages = {x["stage"]: (x["percent"], x["weak"]) for x in trainee["stages"]}
    assert stages == {"fetched": (100, False), "connected": (0, True), "ready": (100, False)}
    offline = trainee["drills"][1]
    assert (offline["first_percent"], offline["last_percent"], offline["attempts"]) == (0, 100, 3)
    assert trainee["drills_left"] == 1 and trainee["lesson"] is None
    text, markdown = (command("train", "--report", *x).out for x in ((), ("-o", "markdown")))
    for each in (text, markdown):
        assert "First exam: 25%, abandoned" in each and "Weak stages: connected." in each
    assert "| cluster-offline |" in markdown


def test_an_empty_report_says_where_to_start(command):
    assert "Start with `fleetmedic train`" in command("train", "--report").err
    assert json.loads(command("train", "--report", "-o", "json").out) == {"trainees": []}


def test_the_list_has_the_score_and_export_has_the_debrief(drill, command):
    played = diagnose(drill(AUTH), lambda x: wrong(x) if x.topic == "cause" else x.answer)
    played.finish()
    row = command("audit", "list", "--simulated").out.splitlines()[1]
    assert AUTH in row and "6 of 10" in row and "resolved" not in row
    note = command("export", played.attempt.id, "--simulated").out
    assert "Score: 6 of 10" in note and "You said:" in note and "Symptom" not in note


def test_the_events_of_an_earlier_release_still_give_a_debrief_and_a_report(audit, command):
    here = e.ClusterInfo("management", "sandbox://management")
    for event in (
        e.RunStarted("drill", "A token has expired", "", "simulated", here, "1", [], scenario=AUTH),
        e.Quizzed("What is the cause?", "The network", "The token", "It says 401.", 1),
        e.DrillScored(AUTH, 5, 4, 10),
        e.RunEnded(e.Outcome.RESOLVED, next=f"fleetmedic train {AUTH} --seed 5"),
    ):
        Journal(audit).append("0ld00001", NOW, event)
    note = command("export", "last", "--simulated").out
    assert "Score: 4 of 10" in note and "A token has expired" in note and "It says 401." in note
    assert "40% (by name)" in command("train", "--report").out


def test_a_stage_has_the_score_of_the_debrief(drill, command):
    played = diagnose(drill(AUTH), lambda x: wrong(x) if x.topic == "another" else right(x))
    [trainee] = json.loads(command("train", "--report", "-o", "json").out)["trainees"]
    [stage] = trainee["stages"]
    assert stage["points"] == played.diagnosis.points == 8 and stage["out_of"] == 10
