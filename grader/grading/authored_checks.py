"""Mark exercises by their authored checks, helpers first, so that a wrong helper costs once."""

from collections.abc import Collection

from grader.grading.corrected_run import follow_through_values
from grader.grading.definitions import forbidden_use
from grader.grading.marks import MarkedExercise, no_marks
from grader.grading.one_exercise import run_exercise
from grader.grading.own_helpers import follow_through_own_helpers
from grader.grading.prepared import Grading
from grader.grading.wrong_methods import follow_through_methods
from grader.progress import counted
from grader.protocol.messages import Outline
from grader.sandbox.session import Session


def mark_with_authored_checks(
    grading: Grading, session: Session, names: Collection[str]
) -> dict[str, MarkedExercise]:
    """Mark the named exercises, and the exercises that they use as helpers.

    An exercise that calls a wrong helper gets follow-through marks: it is run again with a
    stand-in, which is the reference's version of that helper.
    """
    outline = session.code.outline
    order = [name for name in grading.assignment.checked if grading.cases(name)]
    reach = {name: _names_used_by(grading, name, order, outline) for name in order}
    # Asking for one exercise marks its helpers too, or it would be blamed for their faults.
    needed = set(names).union(*(reach.get(name, ()) for name in names))
    marked: dict[str, MarkedExercise] = {}
    to_mark = _helpers_first([name for name in order if name in needed], reach)
    for name in counted("exercise", to_mark):
        broken = _broken_helpers(grading, session, name, marked, reach)
        marked[name] = _mark_exercise(grading, session, name, broken, order)
    if grading.stand_in and grading.rules.has_authored_checks:
        follow_through_methods(grading, session.code, marked)
        follow_through_own_helpers(grading, session.code, marked)
    follow_through_values(grading, session.code, marked)
    return marked


def _broken_helpers(
    grading: Grading,
    session: Session,
    name: str,
    marked: dict[str, MarkedExercise],
    reach: dict[str, set[str]],
) -> dict[str, MarkedExercise]:
    """Return the functions that `name` uses which lost marks, or needed a stand-in themselves."""
    return {
        helper: earlier
        for helper, earlier in marked.items()
        if helper in reach[name] and _is_function(grading, helper, session)
        # Two functions that call each other get no stand-ins, or both could pass with no work.
        if name not in reach[helper] and (not earlier.marks.perfect or earlier.used_stand_ins)
    }


def _mark_exercise(
    grading: Grading,
    session: Session,
    name: str,
    broken: dict[str, MarkedExercise],
    order: list[str],
) -> MarkedExercise:
    """Mark an exercise as it is, and again with the reference in place of its `broken` helpers.

    The better score counts. The second run is skipped if the first is perfect.
    """
    if failure := forbidden_use(grading, name, session.code.outline):
        points = grading.assignment.exercises[name].points
        return MarkedExercise(no_marks(points, grading.cases(name), failure), failure)
    stand_in = grading.stand_in
    # A helper that timed out would only time out again, so skip the run that would call it.
    has_hanging_helper = any("time" in helper.marks.causes for helper in broken.values())
    unaided = None if has_hanging_helper and stand_in else run_exercise(grading, session, name)
    functions = (
        {}
        if unaided and unaided.perfect
        else _functions_to_replace(grading, session, name, broken, order)
    )
    if not (stand_in and functions):
        marks = unaided or run_exercise(grading, session, name)
        return MarkedExercise(marks, broken_helpers=list(broken))

    stand_ins = stand_in.stand_ins(functions)
    # A helper's own marks are settled by now, so what its stand-in says cannot add to them.
    with session.altered(stand_ins):
        helped = run_exercise(grading, session, name)
    if stand_ins.used and unaided and not helped.perfect:
        # The caller may rely on the list or Series that the student's own helper gives.
        with session.altered(stand_in.stand_ins(functions, imitate=True)):
            imitated = run_exercise(grading, session, name)
        helped = imitated if imitated.score > helped.score else helped
    if unaided and unaided.score > helped.score:
        return MarkedExercise(unaided, broken_helpers=list(broken))
    # Earlier assignments are not marked here. Only a gain shows that one of them is at fault.
    used = sorted(stand_ins.used) if broken or not unaided or helped.score > unaided.score else []
    lacks_a_module = any(not session.code.sources.get(module) for module in functions)
    return MarkedExercise(
        helped,
        broken_helpers=list(broken),
        stand_ins=functions if used or lacks_a_module else {},
        used_stand_ins=used,
    )


def _functions_to_replace(
    grading: Grading, session: Session, name: str, broken: Collection[str], order: list[str]
) -> dict[str, list[str]]:
    """Return the functions that the reference may answer for while `name` is marked, by module."""
    stand_in, outline = grading.stand_in, session.code.outline
    if not stand_in:
        return {}
    functions: dict[str, list[str]] = {}
    for helper in broken:
        # A later exercise that was never written must not earn an earlier one's marks.
        is_unwritten = helper in outline.unwritten or helper not in outline.mentions
        if not (is_unwritten and order.index(helper) > order.index(name)):
            functions.setdefault(stand_in.modules[helper], []).append(helper)
    reach = outline.reach(name) - {name}
    for module, exercises in stand_in.earlier.items():
        if reached := [function for function in exercises if function in reach]:
            functions[module] = reached
    return functions


def _names_used_by(grading: Grading, name: str, order: list[str], outline: Outline) -> set[str]:
    """Return what an exercise may use, with the earlier questions that those names answer."""
    if not grading.rules.has_notebook_questions:
        return outline.reach(name)
    exercises = grading.assignment.exercises
    own = set(exercises[name].definitions)
    names = set[str]().union(*map(outline.reach, own)) - own
    earlier = order[: order.index(name)]
    # A name that is used again later says nothing of what this question relies on.
    names -= {other for other in order if other not in earlier and other not in outline.spans}
    return names | {other for other in earlier if names.intersection(exercises[other].definitions)}


def _is_function(grading: Grading, name: str, session: Session) -> bool:
    """Tell whether an exercise is a top-level function, the only kind that has a stand-in."""
    if grading.stand_in:
        return name in grading.stand_in.modules
    return "." not in name and (name in session.functions or name not in session.code.outline.spans)


def _helpers_first(names: list[str], reach: dict[str, set[str]]) -> list[str]:
    """Return the assignment's own order, but with each helper before its first caller."""
    ordered: dict[str, None] = {}
    for name in names:
        helpers = [other for other in names if other in reach[name] and name not in reach[other]]
        # A helper reaches less than its caller does.
        helpers.sort(key=lambda helper: len(reach[helper] | {helper}))
        ordered |= dict.fromkeys([*helpers, name])
    return list(ordered)
