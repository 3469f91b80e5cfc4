"""Find the imported tests that no wrong variant of the solution fails."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from grader.grading.course_code import functions_in
from grader.grading.provable import run_on_variant, slipped_variants
from grader.grading.reference import Reference
from grader.progress import counted
from grader.protocol.case_ids import function_of
from grader.sandbox.session import Code

# One is false and the other true, so that any test of a function's answer fails on one of them.
_WRONG_ANSWERS = (None, "a wrong answer")


def weak_tests(reference: Reference, case_ids: Collection[str], slowest: float) -> list[str]:
    """Return the tests that pass on every wrong variant. `slowest` is the solution's time."""
    surviving = list(case_ids)
    variants = chain(_hollow_variants(reference), slipped_variants(reference))
    for variant in counted("wrong variant", variants):
        if not surviving:
            break
        outcome = run_on_variant(reference, variant, surviving, slowest)
        # A variant that cannot even be imported shows nothing about any one test.
        caught = {
            function_of(id)
            for id, tested in outcome.verdicts.items()
            if tested.verdict != "passed" and not tested.is_import_failure
        }
        surviving = [id for id in surviving if function_of(id) not in caught]
    return list(dict.fromkeys(map(function_of, surviving)))


def passes_without_solution(reference: Reference, case_ids: list[str], slowest: float) -> bool:
    """Tell whether these cases all pass even if none of the student's files can be imported."""
    broken = {name[:-3]: "raise ImportError" for name in reference.assignment.filenames}
    outcome = run_on_variant(
        reference, reference.code(reference.sources | broken), case_ids, slowest
    )
    return all(map(outcome.passed, case_ids))


def _hollow_variants(reference: Reference) -> Iterator[Code]:
    """Yield the solution with every answer wrong: first of functions alone, then of all else."""
    for hollow in (_hollow_functions, _hollow_statements):
        for answer in _WRONG_ANSWERS:
            keys = (name[:-3] for name in reference.assignment.filenames)
            trees = {key: ast.parse(reference.sources[key]) for key in keys}
            for tree in trees.values():
                hollow(tree, answer)
            texts = {key: ast.unparse(ast.fix_missing_locations(trees[key])) for key in trees}
            code = reference.code(reference.sources | texts)
            emptied = dict.fromkeys(reference.assignment.data_filenames, b"")
            yield replace(code, files={**code.files, **emptied})


def _hollow_functions(tree: ast.Module, answer: str | None) -> None:
    for name, function in functions_in(tree).items():
        function.body = [ast.Return(ast.Constant(None if "__" in name else answer))]


def _hollow_statements(tree: ast.Module, answer: str | None) -> None:
    """Give each variable a wrong value, and leave out what a script does."""
    kept = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    tree.body = [node for node in tree.body if isinstance(node, kept | ast.Assign | ast.AnnAssign)]
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            node.value = ast.Constant(answer)
