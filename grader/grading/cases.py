"""The cases of a file of checks, and what the reference did in each."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from grader.grading.comparison.conventions import Conventions
from grader.grading.comparison.steps import Step
from grader.grading.transcript import TranscriptLine
from grader.protocol.case_ids import function_of
from grader.protocol.messages import Call, Decorators, Failure
from grader.sandbox.check_run import CheckRun


class Case(Struct, eq=False):
    """One pytest item: a check, or one of its parametrised cases."""

    id: str
    exercise: str
    title: str
    hint: str = ""
    weight: float = 1
    # What is special about its input, such as "ties". Empty for an ordinary one.
    feature: str = ""

    # The other fields are recorded from the reference's run.
    # Each use of `agrees`, with the answer that it expects.
    steps: list[Step] = []
    # What the check did with the code, as lines that an example can show.
    lines: list[TranscriptLine] = []
    # The names, operators and exceptions that the check met. A live run is compared with these.
    uses: frozenset[str] = frozenset()
    # How often the check asked something of the code, and the code of the check.
    operations: int = 0
    callbacks: int = 0
    # All its calls, if none depends on an answer, so that they can be made ahead of the check.
    plan: list[Call] = []
    # Its calls can be made again on their own, to the same effect. Unrelated to the plain run.
    is_plain: bool = False

    # For an imported test: what gradescope-utils' decorators say of it.
    decorators: Decorators = Decorators()
    # For one of nbgrader's test cells: it fails if it writes to standard error.
    must_be_silent: bool = False
    # And with the solution, the value that it ends in is no score.
    has_no_score: bool = False

    @property
    def test(self) -> str:
        """The test function that it is a case of, as `function` or `Class::method`."""
        return function_of(self.id)


@dataclass(frozen=True)
class CaseResult:
    """What came of running one case on somebody's code."""

    # What made the case fail or skip, if anything did.
    error: BaseException | None = None
    # The last thing that went wrong in the student's code, if the case failed.
    failure: Failure | None = None
    # (function or method, position) of each argument that was changed.
    changed: frozenset[tuple[str, int]] = frozenset()
    # Exercises in which only the order of an answer was in question.
    disputed_orders: frozenset[str] = frozenset()
    # The details of a live run.
    run: CheckRun | None = field(default=None, repr=False)
    # What an imported test gave to `set_score`. If that is short of its weight, there is an error.
    score: float | None = None
    # The share of its points that a failed case keeps, if an authored check gave part marks.
    share_kept: float = 0


class ModuleNames(Struct, frozen=True):
    """What one of the reference's modules has at its top level."""

    defined: list[str]
    # The libraries that it imports, by the names that it gives them.
    libraries: dict[str, str]
    is_package: bool = False


class Interface(Struct, frozen=True):
    """What the checks may assume of any solution, read off the reference."""

    modules: dict[str, ModuleNames]
    # The modules to load at the start, as paths without `.py`.
    loaded: list[str]
    # The functions, methods and scripts that return nothing, so that their effects are the answer.
    procedures: frozenset[str]
    imports: frozenset[str]
    reads_clock: bool

    @property
    def draws(self) -> bool:
        """Whether the solution or its checks import a plotting library."""
        return any(name.startswith(("matplotlib", "seaborn")) for name in self.imports)


class Rehearsal(Struct):
    """All that the reference's run through a file of checks has shown."""

    interface: Interface
    cases: list[Case] = []
    # What the file used while it was imported.
    uses: frozenset[str] = frozenset()
    # (function or method, position) of each argument that the reference changes.
    changes: frozenset[tuple[str, int]] = frozenset()
    conventions: Conventions = Conventions()
    # A run may leave a trace in the file's own objects, so it is imported anew for each student.
    has_state: bool = False
    # The seconds that its longest operation took.
    slowest: float = 0
    # False while the reference is still going through the checks.
    is_complete: bool = False


@dataclass(frozen=True)
class Check:
    """One check function, with its parametrised cases."""

    title: str
    hint: str
    weight: float
    cases: list[Case]


def checks_of(cases: Iterable[Case]) -> list[Check]:
    """Group cases by the check function that they belong to."""
    checks: dict[tuple[str, float], Check] = {}
    for case in cases:
        new = Check(case.title, case.hint, case.weight, [])
        checks.setdefault((case.test, case.weight), new).cases.append(case)
    return list(checks.values())
