"""Write down what a check does with the student's code, as lines that a person could type."""

import re
from typing import Any

from msgspec import Struct

from grader.protocol import codec
from grader.protocol.contents import own_members
from grader.protocol.messages import ALL_MODULES, Call, Failure, Output, Reply
from grader.protocol.proxies import is_proxy
from grader.sandbox.modules import FunctionByName, ModuleProxy, imported_name

_MAX_LINES = 400
_SIGNS = {
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_FORMS = {
    **{name: f"{{target}} {sign} {{}}" for name, sign in _SIGNS.items()},
    **{f"r{name}": f"{{}} {sign} {{target}}" for name, sign in _SIGNS.items()},
    **{f"i{name}": f"{{target}} {sign}= {{}}" for name, sign in _SIGNS.items()},
    **{
        name: f"{name}({{target}})"
        for name in ["len", "iter", "next", "str", "repr", "bool", "abs", "hash", "float", "int"]
    },
    "contains": "{} in {target}",
    "getitem": "{target}[{}]",
    "setitem": "{target}[{}] = {}",
    "delitem": "del {target}[{}]",
    "neg": "-{target}",
}
SCRIPT = "python"


class TranscriptLine(Struct, frozen=True, array_like=True):
    """One operation. In its values, an object is described by the name that it was given."""

    # Python with {} for each argument; empty for a call, whose `call.function` says of what.
    form: str
    call: Call
    reply: Reply
    # The name that the result was given, if it is an object.
    binds: str = ""
    # It calls one of the module's functions, and only data went either way.
    is_plain: bool = False


class Transcript:
    """An `Observer` that records a check's operations as lines of Python.

    It never asks the student's process anything.
    """

    def __init__(self, folder: str) -> None:
        self.lines: list[TranscriptLine] = []
        self._folder = folder
        self._names: dict[int, str] = {}

    def before(self, operator: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        """Note an operation's form and arguments, before it can change them."""
        self._operator, self._is_named = operator, type(args[0]) is FunctionByName
        target, values = args[0], [*args[1:], *kwargs.values()]
        if operator == "special":
            method, target, values = args[0], args[1], values[1:]
            holes = ", ".join(["{}"] * len(values))
            form = _FORMS.get(method.strip("_"), f"{{target}}.{method}({holes})")
        elif operator in ("getattr", "setattr"):
            assignment = " = {}" if operator == "setattr" else ""
            form, values = f"{{target}}.{values[0]}{assignment}", values[1:]
        else:
            form = {"call": "", "await": "await {target}", "script": ""}.get(operator, "{target}")
        name = SCRIPT if operator == "script" else self._name(target)
        self._values = list(args) if operator == "script" else values
        self._writers = [_NamingWriter(self) for _ in self._values]
        arguments = tuple(map(_packed, self._writers, self._values))
        self._call = Call(name, arguments, tuple(kwargs))
        self._form = form.replace("{target}", name).removeprefix(".")

    def after(self, result: Any, failure: Failure | None, output: Output) -> None:
        """Add a line for the operation that has just ended, unless it is not worth showing."""
        is_object = is_proxy(result) and not failure
        if self._operator in ("contents", "as data", "import", "member", "members"):
            return
        if self._form.endswith(".__next__"):  # the grader's own test for an iterator
            return
        if is_object and self._operator == "getattr":  # it is shown when it is used
            self._names.setdefault(id(result), self._form)
            return
        binds = self._new_name(result) if is_object and id(result) not in self._names else ""
        writer = _NamingWriter(self)
        value = b"" if failure else _packed(writer, result)
        now = (_packed(_NamingWriter(self), argument) for argument in self._values)
        changed = {
            position: new
            for position, new in enumerate(now)
            if new != self._call.arguments[position]
        }
        is_data = not any(encoder.is_lossy for encoder in (writer, *self._writers))
        is_plain = is_data and self._is_named and self._operator == "call"
        if len(self.lines) < _MAX_LINES:
            reply = Reply(value, failure, output, changed)
            self.lines.append(TranscriptLine(self._form, self._call, reply, binds, is_plain))

    def _name(self, value: Any) -> str:
        if type(value) is ModuleProxy:
            return "plt" if value.__name__.endswith("pyplot") else ""
        if type(value) is FunctionByName or (is_proxy(value) and isinstance(value, type)):
            return self._names.get(id(value)) or str(value.__name__).removeprefix(ALL_MODULES)
        return self._names.get(id(value)) or imported_name(value) or _plain_name(type(value))

    def _new_name(self, value: Any) -> str:
        stem, taken = _plain_name(type(value)), set(self._names.values())
        numbered = (f"{stem}{number}" for number in range(2, _MAX_LINES))
        self._names[id(value)] = next((n for n in (stem, *numbered) if n not in taken), stem)
        return self._names[id(value)]


class _NamingWriter(codec.Writer):
    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript._folder)
        self._transcript = transcript

    def _object(self, value: Any, depth: int) -> Any:
        kind = type(value)
        is_remote = is_proxy(value) or kind in (FunctionByName, ModuleProxy)
        if is_remote and not codec.is_named_tuple(kind):
            self.is_lossy = True
            return ["opaque", self._transcript._name(value)]
        if "__call__" in own_members(kind) and hasattr(value, "__name__"):
            self.is_lossy = True
            return ["opaque", value.__name__.strip("<>")]
        return super()._object(value, depth)


def _packed(writer: codec.Writer, value: Any) -> bytes:
    try:
        return writer.pack(value)
    except codec.CodecError:
        writer.is_lossy = True
        return codec.encode(codec.Opaque("too large to show"))


def _plain_name(kind: type) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind.__name__).lower()
    return re.sub(r"\W", "", words)[:30].strip("_") or "it"
