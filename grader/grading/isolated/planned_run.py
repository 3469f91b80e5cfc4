"""Answer a check's calls from a list that was made ahead of it."""

from collections.abc import Callable
from typing import Any, NoReturn

from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Call, Failure
from grader.protocol.proxies import SPECIALS


class PlannedCalls:
    """Stands for a module that can be asked only the calls of `plan`, in their order."""

    def __init__(self, plan: list[Call], answer: Callable[[int], Any]) -> None:
        self.made = 0
        # The check asked for something else, so it must be run live.
        self.has_strayed = False
        self._plan, self._answer = plan, answer

    def __getattr__(self, name: str) -> Any:
        def function(*args: object, **kwargs: object) -> Any:
            __tracebackhide__ = True
            if [Call.of(name, *args, **kwargs)] != self._plan[self.made : self.made + 1]:
                self._stray()
            self.made += 1
            return self._answer(self.made - 1)

        if name.startswith("__"):
            raise AttributeError(name)
        if all(call.function != name for call in self._plan):
            self._stray()
        return function

    def _stray(self) -> NoReturn:
        self.has_strayed = True
        _refuse()


def _refuse(*args: object, **kwargs: object) -> NoReturn:
    raise NoAnswer(Failure("not run"))


# An answer that ends the check as soon as anything is done with it.
Unusable = type("Unusable", (), dict.fromkeys([*SPECIALS, "__getattribute__"], _refuse))
