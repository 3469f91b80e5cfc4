"""Follow-through for a wrong function of the student's own, which no exercise asks for.

Nothing says what such a function should do. But if one of the reference's own helpers, put in its
place, makes an exercise right and spoils none, that shows both its purpose and its fault. It then
costs what it costs its dearest exercise, and the others get their marks back.

The aided runs have processes of their own, and nothing leaves them but marks.
"""

from dataclasses import dataclass, replace

from grader.grading.marks import MarkedExercise
from grader.grading.one_exercise import run_exercise
from grader.grading.prepared import Grading
from grader.sandbox.session import Code, StandIns


def follow_through_own_helpers(
    grading: Grading, code: Code, marked: dict[str, MarkedExercise]
) -> None:
    """Give back in `marked` the marks that one wrong helper of the student's has cost twice."""
    if not (grading.stand_in and grading.stand_in.helpers):
        return
    outline, exercises = code.outline, grading.assignment.exercises
    reach = {
        name: set[str]().union(*map(outline.reach, exercises[name].definitions))
        for name, exercise in marked.items()
        if not exercise.forbidden_use
    }
    for helper in _own_functions(grading, code):
        users = [name for name in reach if helper in reach[name]]
        failing = [name for name in users if not marked[name].marks.all_right]
        if len(failing) < 2:
            continue
        trial = _Trial(grading, code, marked, helper, users)
        try:
            if counterpart := trial.counterpart(failing):
                marked |= trial.all_gains_but_the_largest(counterpart, failing)
        finally:
            grading.stand_in.start_afresh()


def _own_functions(grading: Grading, code: Code) -> list[str]:
    """Return what the student has defined and written beside the exercises, in the graded files."""
    assignment = grading.assignment
    asked_for = {name for exercise in assignment.config.exercises for name in exercise.definitions}
    classes = {name.partition(".")[0] for name in code.outline.spans if "." in name}
    left_out = asked_for | classes | code.outline.unwritten
    return [
        name
        for name, (file, _, _) in code.outline.spans.items()
        if "." not in name and name not in left_out and file in assignment.filenames
    ]


@dataclass(frozen=True)
class _Trial:
    """A trial of the reference's helpers in the place of `helper`, which the `users` reach."""

    grading: Grading
    code: Code
    marked: dict[str, MarkedExercise]
    helper: str
    users: list[str]

    def counterpart(self, failing: list[str]) -> str | None:
        """Return the first of the reference's helpers that mends an exercise, and spoils none."""
        stand_in, suite = self.grading.stand_in, self.grading.suite
        assert stand_in
        passing = [name for name in self.users if name not in failing]
        worth_trying = list(failing)
        with self.grading.session(self.code) as session:

            def passes(name: str, candidate: str) -> bool:
                budget = suite.budget(name)
                accidents = budget.accidents
                with session.altered(self._stand_ins(name, candidate)):
                    has_passed = suite.passes(name, session, budget)
                if budget.accidents < accidents and name in worth_trying:
                    worth_trying.remove(name)  # it would hang or crash again with each candidate
                return has_passed

            for candidate in sorted(stand_in.helpers, key=lambda name: name != self.helper):
                may_gain = self._may_gain(candidate, worth_trying)
                if any(passes(name, candidate) for name in may_gain) and all(
                    passes(name, candidate) for name in passing
                ):
                    return candidate
        return None

    def all_gains_but_the_largest(
        self, counterpart: str, failing: list[str]
    ) -> dict[str, MarkedExercise]:
        """Return the better marks that the counterpart gives, but for the exercise that pays."""
        gains = {}
        for name in self._may_gain(counterpart, failing):
            before, stand_ins = self.marked[name], self._stand_ins(name, counterpart)
            with self.grading.session(self.code) as session, session.altered(stand_ins):
                marks = run_exercise(self.grading, session, name)
            if marks.score > before.marks.score:
                used = sorted({*before.used_stand_ins, *stand_ins.used})
                gains[name] = replace(before, marks=marks, used_stand_ins=used)
        if gains:
            del gains[
                max(gains, key=lambda name: gains[name].marks.score - self.marked[name].marks.score)
            ]
        return gains

    def _may_gain(self, candidate: str, names: list[str]) -> list[str]:
        """Leave out each exercise that the candidate would answer with the reference's version."""
        assert self.grading.stand_in
        return [name for name in names if not self.grading.stand_in.does_work_of(candidate, name)]

    def _stand_ins(self, name: str, candidate: str) -> StandIns:
        """Return the stand-ins that an exercise was marked with, and one more for the helper."""
        assert self.grading.stand_in
        functions = {module: list(names) for module, names in self.marked[name].stand_ins.items()}
        module = self.code.outline.spans[self.helper][0].removesuffix(".py")
        functions.setdefault(module, []).append(self.helper)
        return self.grading.stand_in.stand_ins(functions, answered_by={self.helper: candidate})
