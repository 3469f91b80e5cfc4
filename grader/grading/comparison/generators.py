"""Take all of a generator's items in one go, as `list(generator)` does where the generator is."""

import logging
from typing import Any

from grader.grading.comparison.objects import holds_objects
from grader.grading.comparison.steps import Step
from grader.protocol import codec
from grader.protocol.calling import invoke
from grader.protocol.messages import Call
from grader.protocol.optional_numpy import np
from grader.protocol.proxies import is_proxy, peer_of

_log = logging.getLogger(__name__)
_MUTABLE = (list, dict, set, np.ndarray)


def yields_a_container(step: Step) -> bool:
    """Tell whether a step took from a generator something that can be changed afterwards."""
    if not (step.value and step.call.function in ("__next__", "its items")):
        return False
    value = codec.decode(step.value)
    items = [value] if step.call.function == "__next__" else value
    return any(isinstance(item, _MUTABLE) for item in items)


def all_items(function: Any, call: Call, folder: str) -> list[Any]:
    """Make a call again, and return what it yields."""
    __tracebackhide__ = True
    values = [codec.decode(argument, folder) for argument in call.arguments]
    result = invoke(function, values, call.keywords)
    return list(peer_of(type(result)).perform("list", result) if is_proxy(result) else result)


def separate_items(function: Any, call: Call, folder: str) -> list[Any]:
    """Return the reference's items if they are containers, each a new one; or else none."""
    if holds_objects(call.values()):
        return []
    try:
        items = all_items(function, call, folder)
    except Exception:  # the check has since taken away what it needs, such as a file
        _log.debug("`%s` could not be called again.", call.function, exc_info=True)
        return []
    are_containers = all(type(item) in _MUTABLE for item in items)
    is_data = not holds_objects(codec.decode(codec.encode(items)))
    return items if are_containers and is_data and len(set(map(id, items))) == len(items) else []
