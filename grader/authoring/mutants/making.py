"""Make all the mutants of an assignment's reference."""

import ast
from collections.abc import Iterator

from grader.authoring.mutants.aliasing import dropped_copies
from grader.authoring.mutants.effects import dropped_effects
from grader.authoring.mutants.mutant import Mutant
from grader.authoring.mutants.nesting import changed_nesting
from grader.authoring.mutants.sharing import shared_defaults, shared_rows, shared_state
from grader.authoring.mutants.slips import slips
from grader.authoring.mutants.subject import Module, Subject
from grader.grading.cases import Rehearsal
from grader.grading.reference import Reference
from grader.model.course import Assignment


def mutants_of(reference: Reference, rehearsal: Rehearsal) -> Iterator[Mutant]:
    """Yield the mutants of all that students write. Code that they are given has none."""
    assignment = reference.assignment
    given = set(assignment.config.given)
    for key in (name[:-3] for name in assignment.filenames):
        module = Module(key, reference.sources[key], ast.parse(reference.sources[key]))
        subjects = [
            Subject(
                module,
                name,
                node,
                is_asked_for(assignment, name),
                frozenset(at for changer, at in rehearsal.changes if changer == node.name),
            )
            for name, node in module.functions.items()
        ]
        for mutant in mutants_in(module, subjects, rehearsal.interface.procedures):
            if given.isdisjoint({mutant.function, mutant.function.partition(".")[0]}):
                yield mutant


def mutants_in(
    module: Module, subjects: list[Subject], procedures: frozenset[str]
) -> Iterator[Mutant]:
    """Yield the mutants of one module, whose functions and methods are `subjects`."""
    for subject in subjects:
        yield from slips(subject)
        yield from dropped_effects(subject)
        yield from changed_nesting(subject, procedures)
        yield from dropped_copies(subject)
        yield from shared_defaults(subject)
        yield from shared_rows(subject)
    for node in module.tree.body:
        if isinstance(node, ast.ClassDef):
            methods = [subject for subject in subjects if subject.class_name == node.name]
            if any(method.is_asked_for for method in methods):
                yield from shared_state(module, node, methods)


def is_asked_for(assignment: Assignment, function: str) -> bool:
    """Tell whether students must write a function or a method under this very name."""
    owner, _, name = function.rpartition(".")
    is_public = not name.startswith("_") or name.endswith("__")
    if not assignment.rules.has_authored_checks:
        return is_public and not owner.startswith("_")
    exercises = (assignment.exercises[checked] for checked in assignment.checked)
    asked = {definition for exercise in exercises for definition in exercise.definitions}
    if function in asked or (owner in asked and is_public):
        return True
    return name == "__init__" and any(other.startswith(f"{owner}.") for other in asked)
