"""Follow-through for answers that are worked out as the code loads, such as variables.

The student's code runs again in a process of its own, with each earlier wrong answer put right
where its question ends. Nothing leaves that process but marks, since it holds right answers.
"""

import re
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.grading.marking import Marker, Marks
from grader.grading.notebook_session import Corrections, NotebookSession
from grader.sandbox.process import Launcher
from grader.sandbox.session import Code
from grader.source.notebook_text import code_of_question

if TYPE_CHECKING:  # a handout has no reference to stand in
    from grader.grading.stand_in import ReferenceStandIn


class CorrectedRun(AbstractContextManager["CorrectedRun"]):
    def __init__(
        self, marker: Marker, launcher: Launcher, stand_in: "ReferenceStandIn", code: Code
    ) -> None:
        self._marker, self._stand_in, self._code = marker, stand_in, code
        self._assignment = marker.suite.assignment
        apart = replace(code, avoid=dict(code.avoid))
        self._session = NotebookSession(launcher, self._assignment.config, apart)

    def __exit__(self, *error: object) -> None:
        self._session.close()

    def mark(self, name: str, wrong: list[str]) -> tuple[Marks, list[str]] | None:
        """An exercise's marks with these earlier ones put right, and the names that stood in."""
        stand_in, code = self._stand_in, self._code
        own = code_of_question(code.sources[code.main], name)
        # Without work of its own, a question would be marked on the reference's answers alone.
        if stand_in.is_without_work(name, own):
            return None
        corrections: Corrections = {each: stand_in.answers(each) for each in wrong}
        answers = {name: it for found in corrections.values() for name, it in found.items()}
        definitions = self._assignment.exercises[name].definitions
        if not answers or (own is None and not answers.keys().isdisjoint(definitions)):
            return None
        mentioned = {*re.findall(r"\w+", own or ""), *definitions}
        mentioned = mentioned.union(*map(code.outline.reach, mentioned))
        if own is None and mentioned.isdisjoint(answers):
            return None
        functions = [name for name, value in answers.items() if value is None]
        helpers = stand_in.stand_ins({code.main: functions}) if functions else None
        self._session.corrections = corrections
        with self._session.altered(helpers):
            marks = self._marker.mark(name, self._session)
        return marks, sorted(mentioned.intersection(answers) or answers)
