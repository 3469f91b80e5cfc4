"""Give method marks: partial credit for wrong answers that match a catalogued mistake's."""

from collections.abc import Iterator
from functools import cache, lru_cache

from grader.grading.cases import Case
from grader.grading.catalogue import Mistake
from grader.grading.comparison.replies import NOTHING, is_real, value_of
from grader.grading.course_code import running_here
from grader.grading.isolated.suite import Suite
from grader.grading.known_mistakes import results_of
from grader.grading.marks import Credit, Observed, mismatch_message
from grader.grading.reference import Reference
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import np

# Students who share a mistake often give the very same bytes.
_REMEMBERED = 2000


class MethodMarks:
    """A finder of the catalogued mistakes that earn a student's wrong answers some credit."""

    def __init__(self, reference: Reference, suite: Suite) -> None:
        self._reference = reference
        self._suite = suite
        self._answer = cache(self._mistaken_answer)
        self._matches_mistake = lru_cache(_REMEMBERED)(self._compare)
        self._message = cache(self._mistaken_message)

    def credits(self, exercise: str, failed: dict[Case, Observed]) -> Iterator[Credit]:
        """Yield the credit of each mistake that accounts for most of the wrong answers."""
        answered = {case: seen for case, seen in failed.items() if _is_answer(seen)}
        for mistake in self._reference.catalogue if answered else ():
            if mistake.exercise == exercise and mistake.credit:
                alike = self._cases_alike(mistake, answered)
                if 2 * len(alike) > len(answered):
                    yield Credit(mistake.id, mistake.credit, alike)

    def _cases_alike(self, mistake: Mistake, answered: dict[Case, Observed]) -> set[Case]:
        alike, unlike = set(), 0
        # Replies are cheap to compare, and rule out nearly every mistake.
        for case in sorted(answered, key=lambda case: isinstance(answered[case], str)):
            if self._behaves_as(mistake, case, answered[case]):
                alike.add(case)
            elif 2 * (unlike := unlike + 1) >= len(answered):
                break
        return alike

    def _behaves_as(self, mistake: Mistake, case: Case, seen: Observed) -> bool:
        if isinstance(seen, str):
            return seen == self._message(mistake, case)
        pairs = zip(case.plan, seen, strict=True)
        own = [(call, reply.value) for call, reply in pairs if call.function == mistake.exercise]
        return bool(own) and all(self._matches_mistake(mistake, *answer) for answer in own)

    def _compare(self, mistake: Mistake, call: Call, value: bytes) -> bool:
        given, mistaken = value_of(Reply(value)), self._answer(mistake, call)
        if is_real(given) and is_real(mistaken):  # `alike` is quickest with arrays
            given, mistaken = np.asarray(given), np.asarray(mistaken)
        return mistaken is not NOTHING and self._suite.answer_rules.alike(call, given, mistaken)

    def _mistaken_answer(self, mistake: Mistake, call: Call) -> object:
        with running_here(self._reference.course, self._reference.assignment):
            return value_of(mistake.reply(call))

    def _mistaken_message(self, mistake: Mistake, case: Case) -> str:
        return mismatch_message(
            results_of(mistake, self._reference, self._suite, [case])[case].error
        )


def _is_answer(seen: str | list[Reply]) -> bool:
    return bool(seen) if isinstance(seen, str) else not any(reply.failure for reply in seen)
