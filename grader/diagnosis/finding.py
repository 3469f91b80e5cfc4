"""One thing that diagnosis has to say about an exercise."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from grader.diagnosis.general.evidence import SampleTrial
from grader.model.result import Diagnosis, Kind
from grader.model.work import Span

# How many findings an exercise's result keeps.
MAX_FINDINGS = 3
# No small edit mends these errors, or their message has already said what does.
_NOT_FOR_REPAIR = (
    *("not-implemented", "syntax-error", "undefined", "wrong-parameters", "removed-numpy-name"),
    *("forbidden-import", "forbidden-name", "missing-package", "missing-file", "not-permitted"),
    *("crash", "exit", "memory", "disk-limit", "thread-limit", "huge-answer", "input"),
    *("uninitialised", "equals-everything", "indentation", "stopped-early", "keeps-state"),
    *("missing-property", "return-for-yield", "broken-helper", "missing-import", "merge-conflict"),
    *("failed-definition", "numpy-setting"),
)


@dataclass(frozen=True)
class Finding:
    """A message for the student, with the line that it is about if that is known.

    `FailedExercise.add_findings` stores it in the Result as a Diagnosis.
    """

    kind: Kind
    id: str
    message: str
    file: str = ""
    line: int = 0
    # The wrong examples that it accounts for, the easiest first.
    trials: tuple[SampleTrial, ...] = ()
    # The expression to mark, where more than the line is known.
    span: Span | None = None
    # After a "cause", the search for a repair is short, since it can add only the line. A
    # "symptom" says so little that a repair takes its place, unless that too says only as much.
    tells: Literal["cause", "clue", "symptom"] = "clue"

    def accounting_for(self, trials: Iterable[SampleTrial]) -> "Finding":
        """Return this finding as the explanation of these examples."""
        return replace(self, trials=tuple(trials))

    @property
    def is_repairable(self) -> bool:
        """Whether a search for a repair could add to what this says."""
        return can_be_repaired(self)


def can_be_repaired(finding: Finding | Diagnosis) -> bool:
    """Tell whether a search for a repair could add to what a finding says."""
    return finding.kind != "mistake" and finding.id not in _NOT_FOR_REPAIR


def costliest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings by how many wrong examples they account for, the most first.

    An ordinary example counts three times as much as one with a special feature, such as ties.
    """

    def cost(finding: Finding) -> int:
        return sum(1 if trial.sample.feature else 3 for trial in finding.trials)

    return sorted(findings, key=cost, reverse=True)
