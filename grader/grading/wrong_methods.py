"""Follow-through for an exercise whose code, or whose checks, call a wrong method.

Each aided run has a process of its own. Nothing leaves it but marks, since its objects hold what
the reference's methods put there.
"""

from dataclasses import replace

from grader.grading.marks import MarkedExercise
from grader.grading.one_exercise import run_exercise
from grader.grading.prepared import Grading
from grader.grading.used_by_checks import names_used_in
from grader.sandbox.session import Code


def follow_through_methods(grading: Grading, code: Code, marked: dict[str, MarkedExercise]) -> None:
    """Give back in `marked` the marks that were lost only because another method is wrong."""
    # By exercise: the methods whose stand-ins it has gained from, directly or through others.
    relies_on: dict[str, set[str]] = {}
    for name, before in marked.items():
        if before.marks.all_right or before.forbidden_use or not _is_written(grading, name, code):
            continue
        # Two methods never excuse each other, so the one at fault always pays.
        methods = [
            method
            for method in _wrong_methods_for(grading, name, code, marked)
            if name not in relies_on.get(method, ())
        ]
        if not methods:
            continue
        marked[name] = after = _mark_aided(grading, code, name, methods, before)
        used = set(methods).intersection(after.used_stand_ins)
        relies_on[name] = used.union(*(relies_on.get(method, ()) for method in used))
        for others in relies_on.values():
            others |= relies_on[name] if name in others else set()
    if relies_on and grading.stand_in:
        grading.stand_in.start_afresh()
    for name, used in relies_on.items():
        # A method that proved to be another's victim is not named as wrong.
        named = marked[name].used_stand_ins
        wrong = [other for other in named if other not in used or not marked[other].marks.all_right]
        marked[name] = replace(marked[name], used_stand_ins=wrong or named)


def _is_written(grading: Grading, name: str, code: Code) -> bool:
    """Tell whether the student has defined an exercise's function, class or method, past a stub."""
    definitions = grading.assignment.exercises[name].definitions
    outline = code.outline
    return all(part in outline.spans and part not in outline.unwritten for part in definitions)


def _wrong_methods_for(
    grading: Grading, name: str, code: Code, marked: dict[str, MarkedExercise]
) -> list[str]:
    """Return the methods that lost marks, and that the reference may answer for in `name`."""
    assert grading.stand_in
    order, outline = grading.assignment.checked, code.outline
    reach = outline.reach(name)
    classes = {name.partition(".")[0], *reach, *names_used_in(grading.cases(name))}
    methods = []
    for method, other in marked.items():
        owner, dot, _ = method.partition(".")
        if not dot or method == name or (owner not in classes and method not in reach):
            continue
        if other.marks.all_right and not other.used_stand_ins:
            continue
        call_each_other = method in reach and name in outline.reach(method)
        # A later exercise that was never written must not earn an earlier one's marks.
        is_later = order.index(method) > order.index(name)
        is_undone = is_later and not _is_written(grading, method, code)
        if not (call_each_other or is_undone or grading.stand_in.does_work_of(method, name)):
            methods.append(method)
    return methods


def _mark_aided(
    grading: Grading, code: Code, name: str, methods: list[str], before: MarkedExercise
) -> MarkedExercise:
    """Mark an exercise with stand-ins for `methods`. Return `before` unless that gains."""
    assert grading.stand_in
    functions = {module: list(names) for module, names in before.stand_ins.items()}
    for method in methods:
        functions.setdefault(grading.stand_in.module_of(method), []).append(method)
    best = before
    # To imitate is to run the student's method first, for what else it keeps in the object.
    for imitate in (False, True):
        stand_ins = grading.stand_in.stand_ins(functions, imitate=imitate)
        with grading.session(code) as session, session.altered(stand_ins):
            marks = run_exercise(grading, session, name)
        if stand_ins.used.isdisjoint(methods):
            break
        if marks.score > best.marks.score:
            best = replace(before, marks=marks, used_stand_ins=sorted(stand_ins.used))
        if marks.all_right or "time" in marks.causes:
            break
    return best
