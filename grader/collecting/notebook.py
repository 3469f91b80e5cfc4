"""Turn a Jupyter or Colab notebook into one module, without running any of it."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from grader.collecting.tree import amount
from grader.errors import Refusal
from grader.model.work import MAX_SOURCE_BYTES

MAX_NOTEBOOK_BYTES = 32 * 2**20
# IPython reads a cell again for each magic in it: this bounds magics × characters.
_MAX_REREADING = 2_000_000

_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+(%%(\w+)(.*))")
_PYTHON_BODY = {"time", "timeit", "capture", "prun", "debug", "python", "python3", "memit"}
_MAYBE_MAGIC = re.compile(r"^[ \t]*+(?:[%!?]|>>>|In \[)|=[ \t]*+[%!]|\?$", re.MULTILINE)
_TIMED = re.compile(r"(?m)^(.{0,200}?)get_ipython\(\)\.run_line_magic\('time', (['\"].*)\)$")
# Comments and strings; the group is set where a triple quote is never closed.
LITERALS = re.compile(
    r"""\#[^\n]*|(?P<open>\"{3}|'{3})(?:\\.|[^\\])*?(?:(?P=open)|(?P<unclosed>\\?\Z))"""
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""",
    re.DOTALL,
)


class _Cell(Struct):
    cell_type: str = ""
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # as nbformat 3 has it


class _CellList(Struct):
    cells: list[_Cell] = []


class _Notebook(_CellList):
    worksheets: list[_CellList] = []


@dataclass
class Module:
    source: bytes
    cells: list[tuple[int, int]] = field(default_factory=list)
    # Other modules, which the notebook makes with %%writefile.
    written: dict[str, bytes] = field(default_factory=dict)


def is_notebook(name: str, content: bytes) -> bool:
    """By its name, or by its content where a notebook was only renamed to .py."""
    return ".ipynb" in name.lower() or bool(re.match(rb'\{\s*"(cells|nbformat)":', content))


def code_cells(name: str, content: bytes) -> dict[int, str]:
    """The code by cell number. Text cells count too, as they do for someone scrolling down."""
    try:
        notebook = msgspec.convert(json.loads(content), _Notebook)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Refusal(
            f"`{name}` is not a readable notebook ({error}). Save or download it again as .ipynb."
        ) from None
    every = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    if not every:
        raise Refusal(f"`{name}` is not a readable notebook: it has no cells.")
    cells = {
        number: re.sub(r"\r\n?", "\n", "".join(cell.source or cell.input or ""))
        for number, cell in enumerate(every, 1)
        if cell.cell_type == "code"
    }
    _check_size(name, sum(map(len, cells.values())))
    return {number: code for number, code in cells.items() if code.strip()}


def convert(name: str, content: bytes, filename: str) -> Module:
    """`filename` is what the module will be called."""
    cells = code_cells(name, content)
    costs = (len(_MAYBE_MAGIC.findall(code)) * max(len(code), 1000) for code in cells.values())
    if sum(costs) > _MAX_REREADING:
        raise Refusal(f"`{name}` has too many magic lines (% and !) for the size of its cells.")
    module = Module(b"")
    imported = imports("\n".join(cells.values()))
    # Two lines come before any code, so that no cell's comment is taken to declare an encoding.
    lines = ["# The code cells of a notebook"]
    for number, code in cells.items():
        code, target = _unwrap(code)
        if target and target != filename:
            module.written[target] = module.written.get(target, b"") + _encode(f"{code}\n")
            if target.removesuffix(".py") in imported:
                continue
        lines.append(f"# Cell {number}")
        module.cells.append((len(lines) + 1, number))
        lines += [*_sealed(_without_magics(code)).rstrip().split("\n"), ""]
    module.source = _encode("\n".join(lines))
    _check_size(name, len(module.source))
    return module


def imports(code: str) -> set[str]:
    """Every word of every import line: more than the modules imported, but never fewer."""
    lines = re.findall(r"^[ \t]*+(?:from|import)\b(.*)", code, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(lines)))


def _check_size(name: str, size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise Refusal(f"The code in `{name}` passes the limit of {amount(MAX_SOURCE_BYTES)}.")


def _encode(code: str) -> bytes:
    return code.encode(errors="replace")


def _unwrap(code: str) -> tuple[str, str]:
    """The Python in a cell, on the same lines, and the module that the cell writes it to."""
    target = ""
    # Cell magics stack, as with %%capture above %%time.
    for _ in range(5):
        if not (magic := _CELL_MAGIC.match(code)):
            break
        written = re.search(r"(?<!\w)(\w++\.py)['\"]?\s*$", magic[3])
        if magic[2] in ("writefile", "file") and written:
            target = written[1]
        elif magic[2] not in _PYTHON_BODY:
            return re.sub(r"(?m)^", "# ", code), ""
        code = f"{code[: magic.start(1)]}# {code[magic.start(1) :]}"
    return code, target


def _without_magics(code: str) -> str:
    # IPython drops leading blank lines, which would shift the line numbers.
    head = re.match(r"(?:[ \t]*+(?:#.*+)?\n)*+", code)
    start = head.end() if head else 0
    body = code[start:]
    if not (body[:1].isspace() or _MAYBE_MAGIC.search(body)):
        return code
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with warnings.catch_warnings(action="ignore"):
            body = TransformerManager().transform_cell(body)  # type: ignore[no-untyped-call]
            return code[:start] + _TIMED.sub(_untimed, body)
    except Exception:  # on broken code IPython raises all sorts; the engine will name the line
        return code


def _untimed(call: re.Match[str]) -> str:
    """`%time x = 3` has to go on defining x. IPython has left the statement as one string."""
    statement = ast.literal_eval(call[2]) if LITERALS.fullmatch(call[2]) else ""
    return f"{call[1]}{statement}" if statement else call[0]


def _sealed(code: str) -> str:
    """Keep an open triple quote or decorator out of the next cell, while it stays an error."""
    for literal in LITERALS.finditer(code):
        if literal["unclosed"] is not None:
            return f"{code.rstrip()} {literal['open']} <- this string is never closed"
    dangling = code.rstrip().rpartition("\n")[2].startswith("@")
    return f"{code.rstrip()}\npass" if dangling else code
