"""Run a case on replies to its calls that were fetched ahead of it, in one batch."""

from collections.abc import Callable
from typing import Any, NoReturn

from grader.grading.cases import Case, CaseResult
from grader.grading.isolated.check_module import CheckModule
from grader.grading.isolated.guard import REFUSED, CannotCross
from grader.grading.isolated.own_marks import share_kept
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.messages import Call, Failure, Reply
from grader.protocol.proxies import SPECIALS


def run_on_replies(checks: CheckModule, case: Case, replies: list[Reply]) -> CaseResult | None:
    """Run a case on the replies to its plan. Return None if the check asks for more than that.

    No student code runs here. The check's `student` is a _PlannedModule, whose functions return the
    fetched replies in turn, through `answer` below.
    """
    if obstacle := checks.import_once():
        return obstacle
    limit = checks.assignment.config.limits.answer_mb << 20
    answers = [_decoded(reply, limit, case) for reply in replies]
    raised: list[tuple[BaseException, Failure | None]] = []

    def answer(number: int) -> Any:
        __tracebackhide__ = True
        value, error = answers[number]
        checks.surroundings.incoming(replies[number].output, {})
        if error:
            raised.append((error, replies[number].failure))
            raise error
        return value

    planned = _PlannedModule(case.plan, answer)
    error = checks.run(case, planned)
    if planned.has_left_plan:
        return None
    if isinstance(error, CannotCross):
        return CaseResult(error, REFUSED)
    # To give no answer fails the check, even if the check caught that.
    error = next((caught for caught, _ in raised if isinstance(caught, NoAnswer)), error)
    failure = raised[-1][1] if raised and error else None
    disputed = frozenset(checks.answer_rules.disputed_orders)
    return CaseResult(error, failure, disputed_orders=disputed, share_kept=share_kept(error))


def calls_are_independent_of_answers(checks: CheckModule, case: Case) -> bool:
    """Tell whether a check, run again, makes the calls of its plan before it uses any answer."""
    planned = _PlannedModule(case.plan, lambda _: _Unusable())
    checks.import_once()
    checks.run(case, planned, compares=False)
    return planned.calls_made == len(case.plan) and not planned.has_left_plan


def _decoded(reply: Reply, limit: int, case: Case) -> tuple[Any, BaseException | None]:
    """Return what the call returned, and what it raised."""
    try:
        return outcome(reply, limit, case.uses), None
    except (Exception, SystemExit, NoAnswer) as error:
        return None, error


class _PlannedModule:
    """A substitute for a module, which accepts only the calls of `plan`, in their order."""

    def __init__(self, plan: list[Call], answer: Callable[[int], Any]) -> None:
        self.calls_made = 0
        # The check asked for something else, so it must be run live.
        self.has_left_plan = False
        self._plan, self._answer = plan, answer

    def __getattr__(self, name: str) -> Any:
        def function(*args: object, **kwargs: object) -> Any:
            __tracebackhide__ = True
            if [Call.of(name, *args, **kwargs)] != self._plan[
                self.calls_made : self.calls_made + 1
            ]:
                self._leave_plan()
            self.calls_made += 1
            return self._answer(self.calls_made - 1)

        if name.startswith("__"):
            raise AttributeError(name)
        if all(call.function != name for call in self._plan):
            self._leave_plan()
        return function

    def _leave_plan(self) -> NoReturn:
        self.has_left_plan = True
        _end_the_check()


def _end_the_check(*args: object, **kwargs: object) -> NoReturn:
    raise NoAnswer(Failure("not run"))


# An answer that ends the check as soon as anything is done with it.
_Unusable = type("Unusable", (), dict.fromkeys([*SPECIALS, "__getattribute__"], _end_the_check))
