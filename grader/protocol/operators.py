"""What one side can ask the other to do to its objects."""

import copy
import operator
import sys
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from grader.protocol.contents import NO_CONTENTS, as_data, contents_of, is_image
from grader.protocol.proxies import SPECIALS


def _special(name: str, target: Any, /, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    if name not in SPECIALS:
        raise AttributeError(name)
    if name == "__array__" and is_image(type(target)):
        return contents_of(target)
    member = next(vars(base)[name] for base in type(target).__mro__ if name in vars(base))
    bind = getattr(type(member), "__get__", None)  # a mock's special methods do not bind
    return (bind(member, target, type(target)) if bind else member)(*args, **kwargs)


def _contents(target: Any) -> Any:
    contents = contents_of(target)
    return target if contents is NO_CONTENTS else contents


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def _await(awaitable: Awaitable[Any]) -> Any:
    """Run an awaitable to its end, and return its result.

    One event loop serves every call, since the objects that an awaitable makes may need it later.
    """

    async def result() -> Any:
        return await awaitable

    events = sys.modules.get("asyncio.events")
    if not (events and events._get_running_loop()):
        return _event_loop().run_until_complete(result())
    # The running loop is waiting for us, so only what never really waits can finish.
    steps = result()
    try:
        while steps.send(None) is None:
            pass
    except StopIteration as stop:
        return stop.value
    raise RuntimeError("a coroutine of a check cannot wait while the student's code awaits it")


OPERATORS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "special": _special,
    "await": _await,
    "contents": _contents,
    "as data": as_data,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "dir": dir,
    "list": list,
    "getitem": operator.getitem,
    "member": lambda target, name: vars(target)[name],
    "members": lambda target: list(vars(target)),
}
