"""Make one call on fresh copies of its arguments, and describe what came of it."""

import opcode
import sys
import traceback
from collections import deque
from collections.abc import Callable, Container, Sequence
from typing import Any

from grader.protocol import codec
from grader.protocol.contents import builtin_base
from grader.protocol.messages import MAX_CALLERS, Call, Failure, Reply, clip

# These say that the code broke down or is unwritten, unless the reference raises them too.
NEVER_AN_ANSWER = ("MemoryError", "RecursionError", "NotImplementedError")
# Both `raise` and a failed `assert` end in this instruction.
_RAISE = opcode.opmap["RAISE_VARARGS"]


class NoAnswer(BaseException):
    """The code gave no answer. Not an Exception, so that `pytest.raises` cannot accept it."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.exception or failure.cause)
        self.failure = failure


def invoke(function: Callable[..., Any], values: Sequence[Any], keywords: Sequence[str]) -> Any:
    """Call `function`, passing the last of `values` by these names."""
    __tracebackhide__ = True
    if not keywords:
        return function(*values)
    by_position = len(values) - len(keywords)
    by_name = dict(zip(keywords, values[by_position:], strict=True))
    return function(*values[:by_position], **by_name)


def answer(
    function: Callable[..., Any],
    call: Call,
    files: Container[str] = (),
    limit: int = codec.UNLIMITED,
) -> Reply:
    """Call `function`, and return a Reply. An exception gets its innermost line within `files`."""
    values, failure = call.values(), None
    try:
        result = invoke(function, values, call.keywords)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        result, failure = error, describe(error, files)
    writer = codec.Writer("", limit)
    try:
        value = writer.pack(result)
        changed, given = _changes(values, call.arguments, limit)
    except Exception:  # a hostile container can raise anything while it is read
        return Reply(failure=failure or Failure("size"))
    is_whole = not (writer.is_lossy or changed) and given.isdisjoint(map(id, writer.mutables))
    return Reply(
        value, failure, changed=changed, is_whole=is_whole, has_objects=writer.holds_objects
    )


def _changes(
    values: list[Any], originals: Sequence[bytes], limit: int
) -> tuple[dict[int, bytes], set[int]]:
    """Return the arguments that have changed, and the ids of all the arguments' mutable parts."""
    changed, parts = {}, []
    for position, (value, original) in enumerate(zip(values, originals, strict=True)):
        if type(value) in (int, float, str):
            continue
        if codec.holds_numbers(value) and codec.encode(value) == original:
            parts.append(value)
            continue
        writer = codec.Writer("", limit + 20 * len(original))
        now = writer.pack(value)
        parts += writer.mutables
        # Decoding may lay a table out anew, which is not the function's doing.
        if now != original and now != codec.encode(codec.decode(original)):
            changed[position] = now
    return changed, set(map(id, parts))


def describe(error: BaseException, files: Container[str]) -> Failure:
    """Return an exception as a Failure, placed at its innermost line within `files`."""
    frames = traceback.walk_tb(error.__traceback__)
    places = ((frame.f_code.co_filename, number or 0) for frame, number in frames)
    last = deque((place for place in places if place[0] in files), MAX_CALLERS + 1)
    file, line = last.pop() if last else ("", 0)
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)  # or there is no room to describe anything
    kind = type(error)
    try:
        message, notes = str(error), "\n".join(getattr(error, "__notes__", ()))
    except Exception as problem:
        message, notes = f"(its __str__ raised {type(problem).__name__})", ""
    builtin = builtin_base(kind).__name__
    where = file, line, tuple(last)
    name, text = clip(kind.__name__), clip(message)
    return Failure("raised", name, builtin, text, *where, clip(notes), is_deliberate(error))


def is_deliberate(error: BaseException) -> bool:
    """Tell whether an `assert` or a `raise` in the course's or the student's code raised this."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last:
        return False
    code, package = last.tb_frame.f_code, str(last.tb_frame.f_globals.get("__name__")).split(".")
    is_ours = package[0] == "grader" and len(package) > 1
    is_library = package[0] in sys.stdlib_module_names or "-packages" in code.co_filename
    return code.co_code[last.tb_lasti] == _RAISE and not (is_ours or is_library)


def outcome(reply: Reply, limit: int = codec.UNLIMITED, expected: Container[str] = ()) -> Any:
    """Return what was returned, or raise what was raised. `expected` is as for `as_answer`."""
    __tracebackhide__ = True
    if reply.failure and not reply.value:
        raise NoAnswer(reply.failure)
    try:
        value = codec.decode(reply.value, limit=limit)
    except codec.CodecError:
        raise NoAnswer(Failure("size")) from None
    if reply.failure:
        raise as_answer(value, reply.failure, expected)
    return value


def as_answer(error: object, failure: Failure, expected: Container[str]) -> BaseException:
    """Return the exception for a check to see. `expected` names those that the reference raises."""
    if not issubclass(type(error), Exception | SystemExit):
        return NoAnswer(failure)
    assert isinstance(error, BaseException)
    if failure.builtin in NEVER_AN_ANSWER and failure.builtin not in expected:
        return NoAnswer(failure)
    return error
