"""Settle whether an exercise's effects count beside its value, where assignment.yaml does not say.

They are required if the other right solutions have them too, and optional if one does not. With no
other solution, work that differs only there waits for a person.
"""

from msgspec.structs import replace

from grader.grading.comparison.step_comparison import ONLY_EFFECTS_DIFFER
from grader.grading.isolated.suite import Suite
from grader.grading.one_exercise import run_exercise
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.model.config import EffectsRule


def exercises_with_effects(suite: Suite) -> list[str]:
    """Return the exercises in which the reference both returns a value and does something else."""
    return list(
        dict.fromkeys(
            case.exercise
            for case in suite.rehearsal.cases
            if any(step.effects and step.effects.is_beside_value for step in case.steps)
        )
    )


def settle_unstated_effects(reference: Reference, grading: Grading) -> None:
    """Run the other right solutions on each exercise that is in question, and note what they do."""
    suite, assignment = grading.suite, grading.assignment
    unstated = [name for name in exercises_with_effects(suite) if not assignment.effects(name)]
    found: dict[str, EffectsRule] = {}
    for solution in reference.course.alternatives(assignment.name) if unstated else ():
        with grading.session(reference.other_solution(solution)) as session:
            for name in unstated:
                marks = run_exercise(grading, session, name)
                if marks.undecided == ONLY_EFFECTS_DIFFER:
                    found[name] = "optional"
                elif marks.all_right:
                    found.setdefault(name, "required")
        suite.live.disconnect()
    conventions = replace(suite.answer_rules.conventions, effects=found)
    suite.answer_rules.conventions = suite.rehearsal.conventions = conventions
