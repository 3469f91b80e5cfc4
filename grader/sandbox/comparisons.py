"""Keep a student's objects from passing checks by agreeing with whatever they are shown.

Where the reference compared one of its objects with a check's value, the class's own operator is
what is being taught, so it runs, and is then tried on decoys. Anywhere else the reference gave
plain data, so the student's object never sees the check's value: the data in it is compared here.
"""

import operator
from collections import abc
from contextlib import suppress
from typing import Any

from grader.protocol.messages import Failure
from grader.protocol.optional_numpy import np
from grader.protocol.proxies import ARITHMETIC, ProxyClass, is_proxy
from grader.sandbox.connection import Connection

# A class may define either of two operators that Python lets stand for each other.
_FAMILIES = {
    **dict.fromkeys(("__eq__", "__ne__"), "=="),
    **dict.fromkeys(("__lt__", "__le__", "__gt__", "__ge__"), "<"),
    "__contains__": "in",
    **{f"__{way}{name}__": name for name in ARITHMETIC for way in ("", "r", "i")},
}
_DATA_METHODS = frozenset(
    {name for kind in (str, list, dict, set, float, np.ndarray) for name in dir(kind)}
    | {"equals", "eq", "ne", "lt", "le", "gt", "ge", "isin", "between", "compare", "sub"}
)
# What the reference's run records if its own object accepts the decoys.
_ACCEPTS_ANYTHING = "accepts anything"
# What it records if a comparison of its objects gives more than yes or no, as an array's does.
_RICH_COMPARISONS = "rich comparisons"
_CLAIMS = {"__eq__": True, "__ne__": False, "__contains__": True}


class GuardedConnection(Connection):
    """A connection on which a student's object cannot pass by claiming to equal anything."""

    def special(self, name: str, proxy: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Call a special method, with the module's safeguards if it compares or does arithmetic."""
        __tracebackhide__ = True
        family, run = _FAMILIES.get(name), self.run
        if not (family and args and run) or self._is_decoding:
            return super().special(name, proxy, *args, **kwargs)
        if family == "==" and type(args[0]).__module__.startswith(("_pytest", "unittest")):
            return NotImplemented  # `pytest.approx` and `mock.ANY` do their own comparing
        if not is_proxy(args[0]):
            run.uses.add(family)
            if run.allowed is not None and family not in run.allowed:
                run.object_for_data = type(proxy).__name__
                return self._apply_to_data(name, proxy, args[0])
        result = super().special(name, proxy, *args, **kwargs)
        if name in _CLAIMS and _result_is(result, _CLAIMS[name]):
            self._try_decoys(name, proxy, args[0])
        if family in ("==", "<") and not _is_truth_value(result):
            run.uses.add(_RICH_COMPARISONS)
            if run.allowed is not None and _RICH_COMPARISONS not in run.allowed:
                return bool(result)
        return result

    def perform(self, operator: str, /, *args: Any, **kwargs: Any) -> Any:
        """Perform an operation, taking a data method such as `count` from the object's data.

        The object's own method is used only if the reference's run used that attribute too.
        """
        __tracebackhide__ = True
        run = self.run
        if run and operator == "getattr" and type(type(args[0])) is ProxyClass:
            target, name = args
            run.uses.add(f".{name}")
            is_new = run.allowed is not None and f".{name}" not in run.allowed
            # A library may hand the check's value to a hook such as `__torch_function__`.
            if is_new and (name in _DATA_METHODS or name.startswith("__")):
                return self._data_attribute(target, name)
        return super().perform(operator, *args, **kwargs)

    def _data_attribute(self, proxy: Any, name: str) -> Any:
        if not name.startswith("__") and not is_proxy(data := super().perform("as data", proxy)):
            return getattr(data, name)
        found = super().perform("getattr", proxy, name)
        if callable(found) and name != "__wrapped__":
            raise AttributeError(f"`{name}` is a method of the student's own, where data was due")
        return found

    def _apply_to_data(self, name: str, proxy: Any, other: Any) -> Any:
        data = self.perform("as data", proxy)
        if name == "__contains__":
            return other in (list(proxy) if is_proxy(data) else data)
        if is_proxy(data):
            return NotImplemented
        if isinstance(proxy, abc.Set) and isinstance(other, abc.Set):
            data = set(data)
        result = getattr(data, name, lambda _: NotImplemented)(other)
        if result is NotImplemented and name in ("__eq__", "__ne__"):
            result = getattr(operator, name)(data, other)
        # Its own opinion can still count against it: an `array` never equals a list.
        is_equal = name in _CLAIMS and result is _CLAIMS[name]
        if not is_equal:
            return result
        opinion = Connection.special(self, name, proxy, other)
        return opinion if _is_truth_value(opinion) else bool(opinion)

    def _try_decoys(self, name: str, proxy: Any, other: Any) -> None:
        run = self.run
        if not run or _ACCEPTS_ANYTHING in (run.allowed or ()):
            return
        observer, failure, run.observer = run.observer, run.last_failure, None
        try:
            is_fooled = all(self._accepts(name, proxy, decoy) for decoy in _decoys(other, name))
        finally:
            run.observer, run.last_failure = observer, failure
        if is_fooled and run.allowed is not None:
            self.fail(Failure("equals everything"))
        run.uses |= {_ACCEPTS_ANYTHING} if is_fooled else set()

    def _accepts(self, name: str, proxy: Any, decoy: Any) -> bool:
        with self.muted(), suppress(Exception):  # to raise on a decoy is to reject it
            return _result_is(Connection.special(self, name, proxy, decoy), _CLAIMS[name])
        return False


def _is_truth_value(result: Any) -> bool:
    """Tell whether a comparison's result is safe to count.

    A check may add up comparisons for part marks, where an `==` that gave 10 would count as ten.
    """
    return result is NotImplemented or type(result) in (bool, np.bool_)


def _result_is(result: Any, claim: bool) -> bool:
    """Tell whether a comparison's result is `claim`. An array must be so in every entry."""
    if result is NotImplemented:
        return False
    if type(result) is np.ndarray:
        return bool(result.size and (result == claim).all())
    with suppress(Exception):
        return bool(result) is claim
    return False


def _decoys(other: Any, name: str) -> list[Any]:
    """Return values of the same type that nothing should equal, or hold, as well as `other`."""
    unlikely_texts = ["\x00no such text", "\x00nor this"]
    if name == "__contains__":  # a range, or a class of texts, holds many values of one type
        return [*unlikely_texts, -987654321.0123, 987654321.0123, ()]
    if type(other) in (int, float) or isinstance(other, np.number):
        return [abs(other) * 2 + 987654321, -abs(other) * 2 - 987654321]
    if type(other) in (list, tuple, set, frozenset):
        return [type(other)([*other, text]) for text in unlikely_texts]
    if type(other) is dict:
        return [other | {text: text} for text in unlikely_texts]
    return [other + text for text in unlikely_texts] if type(other) is str else unlikely_texts
