"""What a search for a repair takes from the reference and the alternative solutions."""

import ast
from collections.abc import Sequence
from functools import cached_property

from grader.grading.answer_key import ExerciseKey
from grader.grading.comparison.replies import value_of
from grader.grading.course_code import functions_in, read_source
from grader.grading.reference import Reference
from grader.protocol import codec
from grader.protocol.messages import ANSWER, Call, Reply
from grader.protocol.services import NUMBERS
from grader.repair.answer_traits import is_ordinary
from grader.repair.guides import guides
from grader.repair.samples import with_more_samples
from grader.repair.student_side.noting import numbers_in
from grader.repair.varied_inputs import Vary
from grader.sandbox.libraries import imported_by
from grader.sandbox.session import Budget, Session

_SECONDS = 0.5
_MAX_VARIATIONS = 40


class RightSolutions:
    """The source of the right solutions and the values that they compute, cached for a class."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        # Not the reference's own process, since an alternative may be a student's work.
        self._session = Session(
            reference.launcher, reference.assignment.config, reference.session.code
        )
        self._right_values: dict[Call, dict[int, bytes]] = {}
        # A number for each expression, by the text of its file and its own number there.
        self._expression_numbers: dict[tuple[str, int], int] = {}
        self._guided_keys: dict[tuple[tuple[Call, ...], int], ExerciseKey] = {}
        self._variations: dict[tuple[tuple[Call, ...], Vary], list[tuple[Call, Reply]]] = {}

    def close(self) -> None:
        """End the process in which the solutions run."""
        self._session.close()

    def sources(self, definition: str) -> list[str]:
        """Return the source of each right version of a function, a method or a script."""
        return [solution[definition] for solution in self._solutions if definition in solution]

    def right_values(self, calls: Sequence[Call]) -> list[dict[int, bytes]]:
        """Return, for each call, the numbers that each expression of the right solutions gives."""
        if new := [call for call in calls if call not in self._right_values]:
            self._record_right_values(new)
        return [self._right_values[call] for call in calls]

    def key_with_guides(self, key: ExerciseKey) -> ExerciseKey:
        """Return the key with irregular copies of some samples at its end."""
        identity = tuple(sample.call for sample in key.samples), len(key.mistakes)
        if identity not in self._guided_keys:
            calls = [call for call, _ in self._valid(list(guides(key.samples)))]
            self._guided_keys[identity] = (
                with_more_samples(self._reference, key, calls) if calls else key
            )
        return self._guided_keys[identity]

    def variations(self, key: ExerciseKey, vary: Vary) -> list[tuple[Call, Reply]]:
        """Return the calls that `vary` makes of the public samples, each with its right reply."""
        originals = tuple(sample.call for sample in key.samples if sample.is_public)
        if (originals, vary) not in self._variations:
            calls = list(dict.fromkeys(call for original in originals for call in vary(original)))
            stride = len(calls) // _MAX_VARIATIONS + 1
            self._variations[originals, vary] = self._valid(calls[::stride])
        return self._variations[originals, vary]

    def _valid(self, calls: list[Call]) -> list[tuple[Call, Reply]]:
        """Return the calls that the reference gives an ordinary answer to, each with its reply."""
        pairs = zip(calls, self._reference.replies(calls), strict=True)
        return [(call, reply) for call, reply in pairs if is_ordinary(reply)]

    def _record_right_values(self, calls: list[Call]) -> None:
        for call, reply in zip(calls, self._reference.replies(calls), strict=True):
            self._right_values[call] = {ANSWER: numbers_in(value_of(reply))}
        known = self._expression_numbers
        for text in self._files_to_run(calls[0].function):
            watched = [call.through(NUMBERS, text) for call in calls]
            replies = self._session.ask(watched, Budget(_SECONDS, _SECONDS, accidents=1))
            for call, reply in zip(calls, replies, strict=True):
                noted = {} if reply.failure else codec.decode(reply.value)
                for expression, numbers in noted.items():
                    number = known.setdefault((text, expression), len(known) + 1)
                    self._right_values[call][number] = numbers

    def _files_to_run(self, exercise: str) -> list[str]:
        """Return each file that defines the exercise, unless it imports more than the reference."""
        module, _ = self._reference.functions.get(exercise, ("", None))
        texts = (
            solution.get(f"{module}.py", "") for solution in self._solutions if exercise in solution
        )
        return [text for text in texts if imported_by([text]) <= self._reference.interface.imports]

    @cached_property
    def _solutions(self) -> list[dict[str, str]]:
        """For each solution, the source of its files and of its functions, by name."""
        course, assignment = self._reference.course, self._reference.assignment
        names = assignment.filenames
        file_sets = [course.solution_files(assignment)]
        for path in course.alternatives(assignment.name):
            file_sets.append(
                {name: path / name for name in names} if path.is_dir() else {names[0]: path}
            )
        solutions = []
        for files in file_sets:
            sources = {}
            for filename, file in files.items():
                if file.exists():
                    sources[filename], tree = read_source(file)
                    sources |= {
                        name: ast.unparse(node) for name, node in functions_in(tree).items()
                    }
            solutions.append(sources)
        return solutions
