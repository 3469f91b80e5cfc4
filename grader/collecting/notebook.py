"""Turn a Jupyter or Colab notebook into one module, without running any of it."""

import ast
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from grader.collecting.alignment import Alignment
from grader.collecting.assertions import with_checks_for_assertions
from grader.collecting.cell_names import cell_names
from grader.collecting.cells import Cell, read_notebook
from grader.collecting.handed_out import CHECKING
from grader.collecting.tree import amount
from grader.errors import Refusal
from grader.model.config import AssignmentConfig, Exercise
from grader.model.work import MAX_SOURCE_BYTES, NotebookNames, WrittenAnswer
from grader.source import notebook_text

MAX_NOTEBOOK_BYTES = 32 * 2**20
MAX_CELLS = 5000
# IPython reads a cell again for each magic in it: this bounds magics × characters.
_MAX_REREADING = 2_000_000

_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+(%%(\w+)(.*))")
_PYTHON_BODY = {"time", "timeit", "capture", "prun", "debug", "python", "python3", "memit"}
_MAYBE_MAGIC = re.compile(r"^[ \t]*+(?:[%!?]|>>>|In \[)|=[ \t]*+[%!]|\?$", re.MULTILINE)
# Jupyter takes these without their %, unless the line is Python that uses such a name.
_BARE_MAGIC = (
    r"^(?:pip|conda|mamba|uv|cd|ls|pwd|cat|mkdir|rm|cp|mv|env|run|matplotlib|load_ext|timeit|whos?)"
    r"(?:[ \t]++(?!(?:if|in|is|and|or|not)\b)(?:[\w~\"']|-+\w|\.\.|\.?/\S)|(?<=ls|wd)$)"
)
_CONTINUED_MAGIC = r"^[ \t]*+(?:\w++[ \t]*+=[ \t]*+)?[%!](?:.*\\\n)++.*"
_TIMED = re.compile(r"(?m)^(.{0,200}?)get_ipython\(\)\.run_line_magic\('time', (['\"].*)\)$")
# Comments and strings; the group is set where a triple quote is never closed.
LITERALS = re.compile(
    r"""\#[^\n]*|(?P<open>\"{3}|'{3})(?:\\.|[^\\])*?(?:(?P=open)|(?P<unclosed>\\?\Z))"""
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""",
    re.DOTALL,
)


@dataclass
class Module:
    source: bytes
    cells: list[tuple[int, int]] = field(default_factory=list)
    # Other modules, which the notebook makes with %%writefile.
    written: dict[str, bytes] = field(default_factory=dict)
    answers: dict[str, WrittenAnswer] = field(default_factory=dict)
    names: NotebookNames = field(default_factory=NotebookNames)


def is_notebook(name: str, content: bytes) -> bool:
    """By its name, or by its content where a notebook was only renamed to .py."""
    return ".ipynb" in name.lower() or bool(re.match(rb'\{\s*"(cells|nbformat)":', content))


def code_cells(name: str, cells: list[Cell]) -> dict[int, str]:
    """The code by cell number. Text cells count too, as they do for someone scrolling down."""
    if len(cells) > MAX_CELLS:
        raise Refusal(f"`{name}` has more than {MAX_CELLS:,} cells.")
    code = {number: cell.source for number, cell in enumerate(cells, 1) if cell.is_code}
    _check_size(name, sum(map(len, code.values())))
    return {number: text for number, text in code.items() if text.strip()}


def convert(
    name: str,
    content: bytes,
    filename: str,
    config: AssignmentConfig | None = None,
    originals: list[Cell] | None = None,
) -> Module:
    """`filename` is what the module will be called, and `originals` the cells handed out."""
    return module_of(name, read_notebook(name, content).cells, filename, config, originals or [])


def module_of(
    name: str,
    cells: list[Cell],
    filename: str,
    config: AssignmentConfig | None,
    originals: list[Cell],
) -> Module:
    code_by_number = code_cells(name, cells)
    if config and config.imported_from == "notebook":
        cells = with_checks_for_assertions(cells, originals)
    texts = code_by_number.values()
    if (
        sum(len(_MAYBE_MAGIC.findall(code)) * max(len(code), 1000) for code in texts)
        > _MAX_REREADING
    ):
        raise Refusal(f"`{name}` has too many magic lines (% and !) for the size of its cells.")
    alignment, exercises = Alignment(cells, originals), config.exercises if config else ()
    in_ipython = bool(config and config.in_ipython)
    landmarks = _landmarks(
        alignment, exercises, originals, _otter_checks(cells) if in_ipython else {}
    )
    written = (each.name for each in exercises if each.written and originals)
    module = Module(b"", answers={each: alignment.written(each) for each in written})
    found = (exercise for exercise in exercises if exercise.name in alignment.questions)
    questions = {exercise.label: alignment.answer_cells(exercise.name) for exercise in found}
    module.names = NotebookNames(_encode(name).decode(), cell_names(cells, questions))
    imported, names = imports("\n".join(texts)), {each.name for each in exercises}
    # Two lines come before any code, so that no cell's comment is taken to declare an encoding.
    lines = [notebook_text.HEADER]
    if config and config.cell_seed is not None:
        lines.append(
            notebook_text.SEED.format(config.cell_seed, config.seed_variable or "").rstrip()
        )
    tests = alignment.test_cells | _nbgrader_tests(cells, names)
    for number, cell in enumerate(cells, 1):
        lines += landmarks[number - 1]
        if number not in code_by_number or number - 1 in tests or cell.is_skipped:
            continue
        typed = _without_checking(cell.source, names)
        code, target = _unwrap(typed)
        if in_ipython:
            code = notebook_text.without_marks(code)
        elif target and target != filename:
            module.written[target] = module.written.get(target, b"") + _encode(f"{code}\n")
            if target.removesuffix(".py") in imported:
                continue
        if code.strip():
            lines.append(notebook_text.CELL.format(number))
            # %%time changes nothing, and its cell is easier to explain as plain statements.
            if in_ipython and (magic := _CELL_MAGIC.match(typed)) and magic[2] != "time":
                lines.append(notebook_text.MAGIC.format(json.dumps(typed[magic.start(1) :])))
            module.cells.append((len(lines) + 1, number))
            lines += [*_sealed(_without_magics(code)).rstrip().split("\n"), ""]
    lines += [*landmarks[len(cells)], ""] if landmarks[len(cells)] else []
    module.source = _encode("\n".join(lines))
    _check_size(name, len(module.source))
    return module


def as_python(code: str) -> str:
    """A cell's code without its magics, on the same lines."""
    return _without_magics(_unwrap(code)[0])


def _landmarks(
    alignment: Alignment,
    exercises: Collection[Exercise],
    originals: list[Cell],
    known_ends: dict[str, int],
) -> dict[int, list[str]]:
    """The comments that say where questions start and end, by the number of cells above them."""
    found = defaultdict(list)
    tests = {cell.question: cell.source for cell in originals if cell.role == "test"}
    for each in (each for each in exercises if each.definitions and not each.script):
        names = dict.fromkeys(name.partition(".")[0] for name in each.definitions)
        if each.written and (cells := alignment.answer_cells(each.name)):
            found[cells.start].append(notebook_text.START.format(each.name))
            found[cells.stop].append(notebook_text.END.format(each.name, "").rstrip())
        elif not each.written and (
            (end := known_ends.get(each.name, alignment.end_of(each.name))) is not None
        ):
            found[end].append(notebook_text.END.format(each.name, ", ".join(names)))
            if each.name in tests:
                found[end].append(notebook_text.TEST.format(json.dumps(tests[each.name])))
    return found


def _otter_checks(cells: list[Cell]) -> dict[str, int]:
    """Return how many cells lie above the end of each question's last check, which Otter counts."""
    ends: dict[str, int] = {}
    for number, cell in enumerate(cells, 1):
        if cell.is_code and not cell.is_skipped:
            found = CHECKING.finditer(cell.source)
            calls = (call for call in found if re.search(r"grader\.|ok\.grade", call[0]))
            ends |= {call["question"]: number for call in calls if call["question"]}
            # A question that has only hidden tests is named in the metadata of its answer.
            if isinstance(questions := cell.noted("otter").get("tests"), list):
                ends |= {str(question): number for question in questions}
    return ends


def _nbgrader_tests(cells: list[Cell], names: set[str]) -> set[int]:
    """Return the positions of nbgrader's test cells, of which the grader has its own copies.

    Of several cells with one id, nbgrader takes the last for the test, and runs the others.
    """
    last = {}
    for position, cell in enumerate(cells):
        noted = cell.noted("nbgrader")
        if noted.get("grade") and not noted.get("solution") and (ids := cell.ids & names):
            last[min(ids)] = position
    return set(last.values())


def _without_checking(code: str, names: set[str]) -> str:
    def blank(line: re.Match[str]) -> str:
        is_the_students = line[0].startswith("check(") and line["question"] not in names
        return line[0] if is_the_students else "\n" * line[0].count("\n")

    return CHECKING.sub(blank, code)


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
    code = _outside_literals(_BARE_MAGIC, lambda line: f"%{line}", code)
    # IPython would join a continued line too, but without making up for the lines that it took.
    code = _outside_literals(
        _CONTINUED_MAGIC, lambda it: it.replace("\\\n", " ") + "\n" * it.count("\n"), code
    )
    # IPython drops leading blank lines, which would shift the line numbers.
    head = re.match(r"(?:[ \t]*+(?:#.*+)?\n)*+", code)
    start = head.end() if head else 0
    body = code[start:]
    if not (body[:1].isspace() or _MAYBE_MAGIC.search(body)):
        return code
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with warnings.catch_warnings(action="ignore"):
            body = TransformerManager().transform_cell(body)
            return code[:start] + _TIMED.sub(_untimed, body)
    except Exception:  # on broken code IPython raises all sorts; the engine will name the line
        return code


def _outside_literals(pattern: str, change: Callable[[str], str], code: str) -> str:
    either = f"(?P<wanted>(?m:{pattern}))|(?s:{LITERALS.pattern})"
    return re.sub(either, lambda found: change(found[0]) if found["wanted"] else found[0], code)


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
