"""Follow-through for answers that are worked out as the code loads, such as variables.

The student's code runs again in a process of its own, with each earlier wrong answer put right
where its question ends. Nothing leaves that process but marks, since it holds right answers.
"""

import re
from dataclasses import replace

from grader.grading.marks import MarkedExercise
from grader.grading.notebook_session import Corrections, NotebookSession
from grader.grading.one_exercise import run_exercise
from grader.grading.prepared import Grading
from grader.sandbox.session import Code
from grader.source.notebook_text import code_of_question


def follow_through_values(grading: Grading, code: Code, marked: dict[str, MarkedExercise]) -> None:
    """Give back in `marked` the marks that were lost only because an earlier answer is wrong."""
    if not (grading.stand_in and (are_values := grading.stand_in.needing_correction)):
        return
    wrong: list[str] = []
    own_copy = replace(code, avoid=dict(code.avoid))
    with NotebookSession(grading.launcher, grading.assignment.config, own_copy) as session:
        for name in (name for name in grading.assignment.checked if name in marked):
            before = marked[name]
            can_gain = wrong and not (before.marks.all_right or before.forbidden_use)
            if can_gain and are_values & {name, *wrong}:
                marked[name] = _mark_corrected(grading, session, name, wrong, before)
            if not marked[name].marks.all_right:
                wrong.append(name)


def _mark_corrected(
    grading: Grading, session: NotebookSession, name: str, wrong: list[str], before: MarkedExercise
) -> MarkedExercise:
    """Mark an exercise with the `wrong` ones put right. Return `before` unless that gains."""
    stand_in, code = grading.stand_in, session.code
    assert stand_in
    own_code = code_of_question(code.sources[code.main], name)
    # Without work of its own, a question would be marked on the reference's answers alone.
    if stand_in.is_without_work(name, own_code):
        return before
    corrections: Corrections = {question: stand_in.answers(question) for question in wrong}
    answers = {key: value for found in corrections.values() for key, value in found.items()}
    definitions = grading.assignment.exercises[name].definitions
    if not answers or (own_code is None and not answers.keys().isdisjoint(definitions)):
        return before
    mentioned = {*re.findall(r"\w+", own_code or ""), *definitions}
    mentioned = mentioned.union(*map(code.outline.reach, mentioned))
    if own_code is None and mentioned.isdisjoint(answers):
        return before
    functions = [key for key, value in answers.items() if value is None]
    session.corrections = corrections
    with session.altered(stand_in.stand_ins({code.main: functions}) if functions else None):
        marks = run_exercise(grading, session, name)
    if marks.score <= before.marks.score:
        return before
    return replace(
        before, marks=marks, used_stand_ins=sorted(mentioned & answers.keys() or answers)
    )
