"""Rules for slips of Python itself. Each reads the code, and confirms that by the run."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.replay import UNCALLED_METHOD, plain_method
from grader.diagnosis.general.snippets import call_of
from grader.diagnosis.general.student_code import source_of, statements_in, tree_of
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.literal import literal
from grader.grading.comparison.replies import NOTHING, value_of
from grader.model.work import Span
from grader.protocol import codec
from grader.sandbox.session import Code
from grader.source.outline import Function

_CONTAINERS = ast.List | ast.Dict | ast.Set | ast.Call


def missing_property(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a method that the checks read as a value, without calling it."""
    code = failed.session.code
    for trial in evidence.wrong:
        if trial.replay and trial.reply.value == UNCALLED_METHOD.value:
            lines = trial.replay.lines
            if name := plain_method(lines, lines[-1].form, code):
                file, line, _ = code.outline.spans[name]
                message = (
                    f"The checks read `{lines[-1].form}` as a value, with no `()`, but in your"
                    " class it is a method. Put `@property` on the line above its `def`."
                )
                finding = Finding("error", "missing-property", message, file, line)
                yield finding.accounting_for(dict.fromkeys([trial, *evidence.wrong]))
                return


def return_for_yield(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report a function that returns from its loop, where the reference's is a generator."""
    code, replay = failed.session.code, evidence.wrong[0].replay
    for line in replay.case.lines if replay else ():
        answer, name = value_of(line.reply), line.call.function
        if not (isinstance(answer, codec.Opaque) and answer.type_name in ("generator", "iterator")):
            continue
        tree = tree_of(name if name in code.outline.spans else failed.name, code)
        nodes = list(ast.walk(tree)) if isinstance(tree, Function) else []
        loops = (node for node in nodes if isinstance(node, ast.For | ast.While))
        inside = (node for loop in loops for node in ast.walk(loop))
        returned = next((node for node in inside if isinstance(node, ast.Return)), None)
        if tree and returned and not any(isinstance(node, ast.Yield) for node in nodes):
            message = (
                f"This `return` ends `{tree.name}` as soon as the loop has one item. It should be a"
                " generator, which hands out each item and carries on: write `yield` in its place."
            )
            file = code.outline.spans[name if name in code.outline.spans else failed.name][0]
            span = Span.of_node(returned, source_of(file, code))
            yield Finding("error", "return-for-yield", message, file, span.line, span=span)
            return


def keeps_state(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report code that is right the first time that it runs, and wrong after that."""
    code, trial = failed.session.code, evidence.wrong[0]
    if failed.hangs or trial.expected is NOTHING:
        return
    if not (shared := list(_shared_values(failed.definitions, code))):
        return
    call = call_of(failed, evidence, trial)
    with failed.diagnostics.grading.session(code) as fresh, fresh.altered(failed.session.stand_ins):
        fresh.question = failed.name
        first, second = fresh.ask([call, call], failed.budget())
    if first.failure or literal(value_of(first)) != literal(trial.expected):
        return
    if literal(trial.actual) == literal(trial.expected):  # so the check objects to something else
        return
    if literal(value_of(second)) != literal(trial.expected) and not trial.replay:
        objection = evidence.answer_rules.objection(call, second, trial.sample.expected)
        trial = replace(trial, reply=second, objection=objection, is_second_run=True)
    elif trial.replay and literal(value_of(second)) == literal(trial.actual):
        trial = replace(trial, is_second_run=True)
    message = "Your code is right the first time that it runs, and wrong after that."
    if len(shared) == 1:
        file, node, remedy = shared[0]
        span = Span.of_node(node, source_of(file, code))
        message += (
            f" `{ast.unparse(node)}` runs only once, so later calls find what was left there."
        )
        finding = Finding("error", "keeps-state", f"{message} {remedy}", file, span.line, span=span)
    else:
        message += " It changes a value that outlives the call. Make that anew in each call."
        finding = Finding("error", "keeps-state", message)
    yield finding.accounting_for([trial, *evidence.wrong])


def _shared_values(
    definitions: list[str], code: Code
) -> Iterator[tuple[str, ast.expr | ast.stmt, str]]:
    """Yield the (file, node, remedy) of each value that these definitions keep between calls."""
    spans = code.outline.spans
    classes = {name.rpartition(".")[0] for name in definitions}
    reached = {*definitions, *classes, *(f"{name}.__init__" for name in classes)}
    reached = reached.union(*map(code.outline.reach, definitions))
    for file in sorted({spans[name][0] for name in definitions if name in spans}):
        for statement in statements_in(source_of(file, code)):
            is_variable = isinstance(statement.node, ast.Assign | ast.AnnAssign)
            if statement.node and is_variable and not reached.isdisjoint(statement.names):
                yield file, statement.node, "Move this line into the function."
    for name in sorted(reached & spans.keys()):
        tree = tree_of(name, code)
        if isinstance(tree, ast.ClassDef):
            for node in tree.body:
                if isinstance(node, ast.Assign) and isinstance(node.value, _CONTAINERS):
                    yield spans[name][0], node, "Set it on `self`, in `__init__` or in the method."
        elif tree:
            for default in tree.args.defaults:
                if isinstance(default, _CONTAINERS):
                    remedy = "Make the default `None`, and make a new one inside the function."
                    yield spans[name][0], default, remedy
