"""Make one call on fresh arguments, and describe its outcome as plain data."""

import builtins
import traceback
import warnings
from collections.abc import Callable, Container
from typing import Any

from grader.protocol import codec
from grader.protocol.messages import Call, Failure, Reply, clip


def invoke(function: Callable[..., Any], call: Call, values: list[Any]) -> Any:
    __tracebackhide__ = True
    if not call.keywords:
        return function(*values)
    by_position = len(values) - len(call.keywords)
    by_name = dict(zip(call.keywords, values[by_position:], strict=True))
    return function(*values[:by_position], **by_name)


def answer(
    function: Callable[..., Any], call: Call, files: Container[str] = (), *, labelled: bool = True
) -> Reply:
    """An exception is placed at its innermost line within `files`."""
    values = call.values()
    try:
        result = invoke(function, call, values)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Reply(failure=describe(error, files))
    try:
        value = codec.encode(result, labelled=labelled)
    except Exception:  # a hostile container can raise anything while it is read
        return Reply(failure=Failure("size"))
    pairs = enumerate(zip(values, call.arguments, strict=True))
    return Reply(value, changed=tuple(index for index, pair in pairs if _differs(*pair)))


def answer_quietly(function: Callable[..., Any], call: Call) -> Reply:
    """For the instructor's own functions, which are often run on input that they warn about."""
    with warnings.catch_warnings(action="ignore"):
        return answer(function, call)


def _differs(value: object, original: bytes) -> bool:
    try:
        now = codec.encode(value)
    except codec.CodecError:
        return True
    # Decoding may settle on another dtype, which is not the function's doing.
    return now != original and now != codec.encode(codec.decode(original))


def describe(error: BaseException, files: Container[str]) -> Failure:
    # Locals go first: after a MemoryError there is no room to describe anything.
    traceback.clear_frames(error.__traceback__)
    file, line = "", 0
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in files:
            file, line = frame.f_code.co_filename, number or 0
    kind = type(error)
    builtin = next(base for base in kind.__mro__ if getattr(builtins, base.__name__, None) is base)
    try:
        message = str(error)
    except Exception:
        message = ""
    return Failure("raised", clip(kind.__name__), builtin.__name__, clip(message), file, line)


class NoAnswer(BaseException):
    """The function gave no answer. Not an Exception, so that `pytest.raises` cannot accept it."""


_NEVER_AN_ANSWER = (MemoryError, RecursionError, NotImplementedError, ExceptionGroup)


def outcome(reply: Reply) -> Any:
    """The returned value; or the raised exception, rebuilt as its built-in class."""
    failure = reply.failure
    if failure is None:
        try:
            return codec.decode(reply.value)
        except codec.CodecError:
            raise NoAnswer("unreadable answer") from None
    kind = getattr(builtins, failure.builtin, None)
    if isinstance(kind, type) and issubclass(kind, Exception) and kind not in _NEVER_AN_ANSWER:
        error = kind.__new__(kind)  # some built-in constructors insist on further arguments
        error.args = (failure.message,)
        raise error
    raise NoAnswer(failure.exception or failure.cause)
