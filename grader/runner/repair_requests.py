"""Answer the trusted side's request for a repair."""

import ast
import re
import warnings
from inspect import isfunction

from grader.protocol import messages
from grader.repair.student_side.formula.search import FormulaSearch
from grader.repair.student_side.formula.watching import Watcher
from grader.repair.student_side.remembering import CachedFunction
from grader.repair.student_side.rewrites import Scope
from grader.repair.student_side.rows import allowed_changes, rows_of, source
from grader.repair.student_side.search import Search
from grader.repair.student_side.trials import CallTrials, CheckTrials
from grader.runner.line import Line
from grader.runner.program import Namespace, Program, rebound


def find_repair(request: messages.FindRepair, program: Program, text: str, line: Line) -> None:
    """Offer repairs of `request.name` until one is accepted. `text` is the source of its file."""

    def ask(question: messages.Message) -> list[float]:
        with line.lock:
            line.send(question)
            answer = line.receive()
        line.set_alarm(request.seconds)
        assert isinstance(answer, messages.Scores)
        return answer.scores

    name = request.name
    module, tree = (
        program.definition(name) if name in program.definitions else ("", ast.parse(text))
    )
    rows = rows_of(tree)
    attributes = tuple(dict.fromkeys(re.findall(r"\bself\.(\w+)\b(?!\()", text)))
    unknown = program.outline.mentions[name] - {*program.outline.mentions, *program.builtins}
    scope = Scope.of(rows, attributes, unknown, is_numeric=request.is_numeric)
    given = rows, scope, request.solutions
    namespace = vars(program.importer.modules[module]) if request.calls else {}
    # The search redefines the function, which must be put back afterwards.
    bindings = [(namespace, name, namespace.get(name))]
    if not request.calls:
        search = Search(*given, CheckTrials(name, ask))
    elif request.is_numeric:
        search = FormulaSearch(*given, Watcher(ask, request, namespace))
        helpers = _helpers(name, program, namespace)
        bindings += [(namespace, helper, CachedFunction(namespace[helper])) for helper in helpers]
    else:
        search = Search(*given, CallTrials(ask, request, namespace))
    with rebound(bindings), warnings.catch_warnings(action="ignore"):
        for repaired, changes in search.repairs(request.effort):
            is_small = len(changes) <= allowed_changes(rows)
            # Borrowed statements can rewrite most of a function, which would say nothing.
            is_worth_telling = is_small or not any(row.is_borrowed for row in repaired)
            offer = messages.Repair((name, source(repaired)), changes, is_small)
            if is_worth_telling and ask(offer):
                return
        if leads := search.leads():
            edited, changes = leads
            ask(messages.Leads((name, source(edited)), changes))


def _helpers(name: str, program: Program, namespace: Namespace) -> list[str]:
    """Return the functions that `name` calls, and that no change to it can affect."""
    outline = program.outline
    own = (used for used in outline.mentions[name] if isfunction(namespace.get(used)))
    return [
        helper for helper in own if helper in outline.spans and name not in outline.reach(helper)
    ]
