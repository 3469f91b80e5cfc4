"""What diagnosis asks of the reference while grading. A handout has to do without it."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

from msgspec.structs import replace

from grader.diagnosis.general.fresh_inputs import is_shareable, shrunk
from grader.diagnosis.numeric.formula import FormulaPart, Term, parts_of, with_named_steps
from grader.diagnosis.recording import AnswerKeyCache
from grader.diagnosis.values.runs import Solution
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.isolated.suite import Suite
from grader.protocol.messages import Call, Reply, Traced
from grader.repair.right_solutions import RightSolutions
from grader.repair.samples import with_more_samples
from grader.sandbox.session import Budget

# They owe nothing to the course's seed, so what is drawn from them gives none of it away.
_THROWAWAY_SEEDS = ("example 1", "example 2")
_SECONDS = 0.5


class ReferenceAnswers:
    """The reference's answers beyond the answer key. The costly ones are cached for a class."""

    def __init__(self, keys: AnswerKeyCache, solutions: RightSolutions) -> None:
        self.solutions = solutions
        self._keys = keys
        self._reference = keys.reference
        reference = keys.reference
        self.solution = Solution(
            reference.launcher,
            reference.assignment,
            reference.session.code,
            reference.hidden_file,
        )
        self._fresh_suites: dict[str, Suite] = {}
        self._terms: dict[str, list[Term]] = {}

    def reply(self, call: Call) -> Reply:
        """Return the reference's reply to a call."""
        return self._reference.replies([call])[0]

    def trace(self, call: Call) -> Traced:
        """Watch the reference make a call, and return the value of each of its operations."""
        if found := self._reference.functions.get(call.function):
            call = replace(call, edit=(call.function, with_named_steps(found[1])))
        return self._reference.session.trace(call, self._reference.assignment.config.limits.seconds)

    def fresh_cases(self, hidden: Collection[Case]) -> Iterator[tuple[Suite, list[Case]]]:
        """Yield these hidden cases on each throwaway seed, but for any that would show a secret."""
        reference = self._reference
        if reference.assignment.rules.has_plain_run:  # an imported suite draws nothing from a seed
            return
        secret = {case.id: case for case in hidden}
        public = [line.call for case in self._keys.public.rehearsal.cases for line in case.lines]
        for seed in _THROWAWAY_SEEDS:
            if seed not in self._fresh_suites:
                self._fresh_suites[seed], _ = reference.rehearse_file(reference.hidden_file, seed)
            suite = self._fresh_suites[seed]
            cases = (case for case in suite.rehearsal.cases if case.id in secret)
            yield suite, [case for case in cases if is_shareable(case, secret[case.id], public)]

    def key_with_smallest(self, call: Call, fails: Callable[[Call, Reply], bool]) -> ExerciseKey:
        """Return the key with one more sample: `call`, shrunk for as long as it `fails`."""
        smallest = shrunk(call, self.reply, fails)
        return with_more_samples(self._reference, self._keys.exercise(call.function), [smallest])

    def terms(self, exercise: str) -> list[Term]:
        """Return the terms and factors of the reference's formula for an exercise."""
        if exercise not in self._terms:
            functions = {name: node for name, (_, node) in self._reference.functions.items()}
            self._terms[exercise] = [
                Term(
                    part.description, part.is_factor, cache(partial(self._weighted, exercise, part))
                )
                for part in parts_of(exercise, functions, self._reference.assignment.exercises)
            ]
        return self._terms[exercise]

    def _weighted(self, exercise: str, part: FormulaPart, weight: float) -> list[Reply]:
        """Return the reference's replies to the samples, with one part of its formula weighted."""
        calls = [sample.call for sample in self._keys.exercise(exercise).samples]
        session = self._reference.session
        with session.altered(None, part.weighted(weight)):
            return session.ask(calls, Budget(_SECONDS, _SECONDS, accidents=1))
