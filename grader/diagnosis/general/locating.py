"""The fourth kind of diagnosis: one small edit of the student's own code makes it right.

The edits are made and run in the student's process. Only the line number comes back out.
"""

from collections.abc import Callable, Iterator

from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence, Trial
from grader.diagnosis.numeric.probing import misread_argument, unused_argument
from grader.protocol.messages import Call, Reply
from grader.sandbox.session import Budget, Session

MAX_EDITS = 1500
_BATCH = 50
_MAX_CONFIRMATIONS = 4

Edit = tuple[str, int]
_Candidate = tuple[str, int, int]  # function, number, line


def locate(
    evidence: Evidence, session: Session, functions: list[str], confirm: Callable[[Edit], bool]
) -> Finding | None:
    """Run the student's code again, to find the line or else the argument that is at fault.

    `confirm` runs the marking checks on an edit that is right on every example.
    """
    probes = Budget(per_call=0.15, seconds=0.5, accidents=2)
    return (
        unused_argument(evidence, session, probes)
        or _one_edit(evidence, session, functions, confirm)
        or misread_argument(evidence, session, probes)
    )


def _one_edit(
    evidence: Evidence, session: Session, functions: list[str], confirm: Callable[[Edit], bool]
) -> Finding | None:
    # Other files hold earlier work, where an edit would only make up for a fault in this one.
    files = {name: file for name, (file, _, _) in session.code.outline.spans.items()}
    functions = [name for name in functions if files[name] == files.get(evidence.exercise)]
    edits = [edit for edit in session.edits(functions)[:MAX_EDITS] if edit[0] in functions]
    search = _Search(evidence, session)
    for _, first in zip(range(_MAX_CONFIRMATIONS), search.mending(edits), strict=False):
        # An edit may only make up for a fault further down: negated scores, for an argmin. So
        # the lowest line wins among edits that are about as likely.
        at = edits.index(first)
        rivals = edits[at : 2 * (at + _BATCH)]
        below = [edit for edit in rivals if edit[0] == first[0] and edit[2] > first[2]]
        lowest = next(search.mending(sorted(below, key=lambda edit: -edit[2])), first)
        for function, number, line in dict.fromkeys([lowest, first]):
            if confirm((function, number)):
                message = "You are close: one small change on this line makes the function right."
                return Finding("one-edit", message, files[function], line)
    return None


class _Search:
    def __init__(self, evidence: Evidence, session: Session) -> None:
        self._judge = evidence.judge
        self._session = session
        self._budget = Budget(per_call=0.15, seconds=1.0, accidents=6)
        # The largest wrong example rules out the most edits, so it goes first.
        self._trials = sorted(evidence.trials, key=lambda t: (not t.objection, -t.number))
        self._verdicts: dict[tuple[int, bytes], bool] = {}

    def mending(self, edits: list[_Candidate]) -> Iterator[_Candidate]:
        """The edits that are right on every example."""
        for start in range(0, len(edits), _BATCH):
            hopeful = edits[start : start + _BATCH]
            for trial in self._trials:
                call = trial.sample.call
                calls = [Call(call.function, call.arguments, call.keywords, e[:2]) for e in hopeful]
                replies = zip(hopeful, self._session.ask(calls, self._budget), strict=True)
                hopeful = [edit for edit, reply in replies if self._is_right(trial, reply)]
            yield from hopeful

    def _is_right(self, trial: Trial, reply: Reply) -> bool:
        call, expected = trial.sample.call, trial.sample.expected
        if reply.failure:
            return bool(expected.failure) and not self._judge.objection(call, reply, expected)
        # Many edits change nothing, or change it in the same way.
        if (seen := (trial.number, reply.value)) not in self._verdicts:
            self._verdicts[seen] = not self._judge.objection(call, reply, expected)
        return self._verdicts[seen]
