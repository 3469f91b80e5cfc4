"""Answer the trusted side's request for a repair."""

import ast
import re
import warnings

from grader.protocol import messages
from grader.runner.line import Line
from grader.runner.program import Program, rebound
from grader.runner.repair.rewrites import Scope
from grader.runner.repair.rows import rows_of, source, variables
from grader.runner.repair.search import Search
from grader.runner.repair.trials import CallTrials, CheckTrials


def find_repair(request: messages.FindRepair, program: Program, text: str, line: Line) -> None:
    """Offer repairs of `request.name` until one is accepted. `text` is that of its file."""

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
    parameters, others = variables(rows)
    attributes = tuple(dict.fromkeys(re.findall(r"\bself\.(\w+)\b(?!\()", text)))
    known = {*parameters, *others, *program.outline.mentions, *program.builtins}
    undefined = tuple(sorted(filter(str.isidentifier, program.outline.mentions[name] - known)))
    scope = Scope((*parameters, *others), attributes, undefined, request.is_numeric)
    trials, restored = CheckTrials(name, ask), []
    if request.calls:
        namespace = vars(program.importer.modules[module])
        trials = CallTrials(ask, request, namespace)
        restored.append((namespace, name, namespace.get(name)))
    with rebound(restored), warnings.catch_warnings(action="ignore"):
        for repaired, changes in Search(rows, scope, request.solutions, trials).repairs(
            request.effort
        ):
            if ask(messages.Repair((name, source(repaired)), changes)):
                return
