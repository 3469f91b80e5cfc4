"""Answer diagnosis's questions from a course's reference and alternative solutions."""

import ast
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property

from grader.diagnosis.general.fresh_inputs import is_shareable, shrunk
from grader.diagnosis.general.reference_side import Term
from grader.diagnosis.numeric.formula import parts_of
from grader.diagnosis.recording import Recorder
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.course_code import functions_in, read_source
from grader.grading.reference import Reference
from grader.grading.suite import Suite
from grader.protocol.messages import Call, Reply, Traced
from grader.sandbox.session import Budget, Session

# They owe nothing to the course's seed, so what is drawn from them gives none of it away.
_THROWAWAY_SEEDS = ("example 1", "example 2")
_SECONDS = 0.5


class Consultant:
    """Each answer is worked out when it is first needed, and kept for the next student."""

    def __init__(self, reference: Reference, recorder: Recorder) -> None:
        self._reference = reference
        self._recorder = recorder
        self._fresh_suite = cache(self._rehearse)
        self._terms: dict[str, list[Term]] = {}

    def solutions(self, definition: str) -> list[str]:
        return [each[definition] for each in self._definitions if definition in each]

    def fresh_cases(self, failed: Collection[Case]) -> Iterator[tuple[Suite, list[Case]]]:
        secret = {case.id: case for case in failed}
        public = [
            line.call for case in self._recorder.public.rehearsal.cases for line in case.lines
        ]
        # A check that draws nothing has only literal inputs.
        draws = not self._reference.hidden_file.words.isdisjoint({"rng", "random"})
        for seed in _THROWAWAY_SEEDS if draws and not self._is_imported else ():
            suite = self._fresh_suite(seed)
            cases = (case for case in suite.rehearsal.cases if case.id in secret)
            yield suite, [case for case in cases if is_shareable(case, secret[case.id], public)]

    def key_with(
        self, exercise: str, call: Call, fails: Callable[[Call, Reply], bool]
    ) -> ExerciseKey:
        small = shrunk(call, lambda each: self._reference.replies([each])[0], fails)
        return self._recorder.with_sample(exercise, small)

    def trace(self, call: Call) -> Traced:
        return self._reference.session.trace(call, self._reference.assignment.config.limits.seconds)

    def terms(self, exercise: str) -> list[Term]:
        if exercise not in self._terms:
            reference = self._reference
            calls = [sample.call for sample in self._recorder.exercise(exercise).samples]
            functions = {name: node for name, (_, node) in reference.functions.items()}
            self._terms[exercise] = terms = []
            code = reference.session.code
            with Session(reference.launcher, reference.assignment.config, code) as session:
                for part in parts_of(exercise, functions, reference.assignment.exercises):
                    with session.altered(None, part.edit):
                        replies = session.ask(calls, Budget(_SECONDS, _SECONDS, accidents=1))
                    terms.append(Term(part.description, part.is_factor, replies))
        return self._terms[exercise]

    @property
    def _is_imported(self) -> bool:
        return self._reference.assignment.config.is_imported

    def _rehearse(self, seed: str) -> Suite:
        suite, _ = self._reference.try_out(self._reference.hidden_file, seed)
        return suite

    @cached_property
    def _definitions(self) -> list[dict[str, str]]:
        course, assignment = self._reference.course, self._reference.assignment
        solutions = [course.solution_files(assignment)]
        for path in course.alternatives(assignment.name):
            names = assignment.filenames
            solutions.append({it: path / it for it in names} if path.is_dir() else {names[0]: path})
        found = []
        for files in solutions:
            parsed = {name: read_source(file) for name, file in files.items() if file.exists()}
            nodes = (each for _, tree in parsed.values() for each in functions_in(tree).items())
            scripts = {name: text for name, (text, _) in parsed.items()}
            found.append(scripts | {name: ast.unparse(node) for name, node in nodes})
        return found
