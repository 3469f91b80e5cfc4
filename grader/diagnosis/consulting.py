"""Answer diagnosis's questions from a course's reference and alternative solutions."""

import ast
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property, partial

from msgspec.structs import replace

from grader.diagnosis.general.fresh_inputs import Vary, is_shareable, is_sound, shrunk
from grader.diagnosis.general.reference_side import Term
from grader.diagnosis.numeric.formula import Part, parts_of, with_named_steps
from grader.diagnosis.numeric.guides import guides
from grader.diagnosis.recording import Recorder
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.comparison.replies import value_of
from grader.grading.course_code import functions_in, read_source
from grader.grading.isolated.suite import Suite
from grader.grading.reference import Reference
from grader.protocol import codec
from grader.protocol.messages import ANSWER, Call, Reply, Traced
from grader.protocol.services import NUMBERS
from grader.repair.student_side.noting import numbers_in
from grader.sandbox.libraries import imported_by
from grader.sandbox.session import Budget, Session

# They owe nothing to the course's seed, so what is drawn from them gives none of it away.
_THROWAWAY_SEEDS = ("example 1", "example 2")
_SECONDS = 0.5
_VARIATIONS = 40


class Consultant:
    """Each answer is worked out when it is first needed, and kept for the next student."""

    def __init__(self, reference: Reference, recorder: Recorder) -> None:
        self._reference = reference
        self._recorder = recorder
        self._fresh_suite = cache(self._rehearse)
        self._terms: dict[str, list[Term]] = {}
        self._right_values: dict[Call, dict[int, bytes]] = {}
        self._sites: dict[tuple[str, int], int] = {}
        # Not the reference's own process, since an alternative may be a student's work.
        self._noting = Session(
            reference.launcher, reference.assignment.config, reference.session.code
        )
        self._guided: dict[tuple[tuple[Call, ...], int], ExerciseKey] = {}
        self._variations: dict[object, list[tuple[Call, Reply]]] = {}

    def solutions(self, definition: str) -> list[str]:
        return [each[definition] for each in self._definitions if definition in each]

    def right_values(self, calls: Sequence[Call]) -> list[dict[int, bytes]]:
        if new := [call for call in calls if call not in self._right_values]:
            answers = (numbers_in(value_of(each)) for each in self._reference.replies(new))
            self._right_values |= {
                call: {ANSWER: it} for call, it in zip(new, answers, strict=True)
            }
            for text in self._light_solutions(new[0].function):
                asked = [call.through(NUMBERS, text) for call in new]
                budget = Budget(_SECONDS, _SECONDS, accidents=1)
                for call, reply in zip(new, self._noting.ask(asked, budget), strict=True):
                    noted = {} if reply.failure else codec.decode(reply.value)
                    for site, numbers in noted.items():
                        number = self._sites.setdefault((text, site), len(self._sites) + 1)
                        self._right_values[call][number] = numbers
        return [self._right_values[call] for call in calls]

    def close(self) -> None:
        self._noting.close()

    def fresh_cases(self, failed: Collection[Case]) -> Iterator[tuple[Suite, list[Case]]]:
        secret = {case.id: case for case in failed}
        public = [
            line.call for case in self._recorder.public.rehearsal.cases for line in case.lines
        ]
        # An imported suite draws nothing from the seed.
        for seed in () if self._reference.assignment.rules.has_plain_run else _THROWAWAY_SEEDS:
            suite = self._fresh_suite(seed)
            cases = (case for case in suite.rehearsal.cases if case.id in secret)
            yield suite, [case for case in cases if is_shareable(case, secret[case.id], public)]

    def key_with(
        self, exercise: str, call: Call, fails: Callable[[Call, Reply], bool]
    ) -> ExerciseKey:
        small = shrunk(call, self.reply, fails)
        return self._recorder.with_samples(self._recorder.exercise(exercise), [small])

    def key_with_guides(self, key: ExerciseKey) -> ExerciseKey:
        basis = tuple(each.call for each in key.samples), len(key.mistakes)
        if basis not in self._guided:
            sound = [call for call, _ in self._soundly_answered(list(guides(key.samples)))]
            self._guided[basis] = self._recorder.with_samples(key, sound) if sound else key
        return self._guided[basis]

    def variations(self, exercise: str, vary: Vary) -> list[tuple[Call, Reply]]:
        if (exercise, vary) not in self._variations:
            samples = self._recorder.exercise(exercise).samples
            made = [*dict.fromkeys(call for each in samples for call in vary(each.call))]
            calls = made[:: len(made) // _VARIATIONS + 1]
            self._variations[exercise, vary] = self._soundly_answered(calls)
        return self._variations[exercise, vary]

    def reply(self, call: Call) -> Reply:
        return self._reference.replies([call])[0]

    def trace(self, call: Call) -> Traced:
        if found := self._reference.functions.get(call.function):
            call = replace(call, edit=(call.function, with_named_steps(found[1])))
        return self._reference.session.trace(call, self._reference.assignment.config.limits.seconds)

    def terms(self, exercise: str) -> list[Term]:
        if exercise not in self._terms:
            functions = {name: node for name, (_, node) in self._reference.functions.items()}
            self._terms[exercise] = [
                Term(
                    part.description, part.is_factor, cache(partial(self._weighted, exercise, part))
                )
                for part in parts_of(exercise, functions, self._reference.assignment.exercises)
            ]
        return self._terms[exercise]

    def _soundly_answered(self, calls: list[Call]) -> list[tuple[Call, Reply]]:
        """Those that the reference gives an ordinary answer to, each with its reply."""
        pairs = zip(calls, self._reference.replies(calls), strict=True)
        return [(call, reply) for call, reply in pairs if is_sound(reply)]

    def _weighted(self, exercise: str, part: Part, weight: float) -> list[Reply]:
        calls = [sample.call for sample in self._recorder.exercise(exercise).samples]
        session = self._reference.session
        with session.altered(None, part.weighted(weight)):
            return session.ask(calls, Budget(_SECONDS, _SECONDS, accidents=1))

    def _light_solutions(self, exercise: str) -> list[str]:
        """The files that define it, but for those with imports that the reference does without."""
        module, _ = self._reference.functions.get(exercise, ("", None))
        texts = (each.get(f"{module}.py", "") for each in self._definitions if exercise in each)
        return [text for text in texts if imported_by([text]) <= self._reference.interface.imports]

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
