"""Make wrong versions of a solved notebook, and look for its secrets in a handout."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from grader.source.edits import mutations

# A shorter line, such as `return total`, may rightly be anywhere.
_LEAST_SECRET = 25
_TEST = re.compile(r"(?m)^\s*assert|_test\(|grader\.|import otter")
_ENGINE = ("grader", "templates")


def code_of(file: Path) -> list[str]:
    """Return the text of each of a notebook's code cells."""
    cells = json.loads(file.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def wrong_version(solved: Path, starter: Path | None, number: int) -> str:
    """Return a solved notebook with one slip in about a third of the cells that students write."""
    notebook, chance = json.loads(solved.read_bytes()), Random(number)
    given = set(code_of(starter)) if starter else set[str]()
    has_markers = any("SOLUTION" in code for code in code_of(solved))
    answers = [
        cell
        for cell in notebook["cells"]
        if cell["cell_type"] == "code" and (code := "".join(cell["source"])) not in given
        if starter or "SOLUTION" in code or not (has_markers or _TEST.search(code))
        if not _is_nbgraders_test(cell)
    ]
    for cell in answers[number % 3 :: 3]:
        cell["source"] = _with_a_slip("".join(cell["source"]), chance)
    return json.dumps(notebook)


def _is_nbgraders_test(cell: dict[str, Any]) -> bool:
    noted = cell["metadata"].get("nbgrader", {})
    return bool(noted.get("grade") and not noted.get("solution"))


def _with_a_slip(code: str, chance: Random) -> str:
    """Only one statement is written anew. No loop that could then be endless is touched."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        return code  # it has a magic, or fails on purpose
    kinds = ast.Assign | ast.FunctionDef | ast.For
    own = [node for node in statements if isinstance(node, kinds) and not node.col_offset]
    if not (own := [node for node in own if "while " not in ast.unparse(node)]):
        return code
    node, lines = chance.choice(own), code.split("\n")
    holder = ast.parse("def holder(): pass").body[0]
    assert isinstance(holder, ast.FunctionDef)
    holder.body = [node]
    if slips := mutations(node if isinstance(node, ast.FunctionDef) else holder):
        with chance.choice(slips).applied():
            text = ast.unparse(node)
    else:
        text = re.sub(r" = .*", " = 'wrong'", ast.unparse(node), count=1)
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    lines[first - 1 : node.end_lineno] = [text]
    return "\n".join(lines)


def secrets_in_handout(
    handout: Path, solved: Path, theirs: Path | None, names: list[str]
) -> list[str]:
    """Return the lines of solutions and hidden tests that our handout has, and theirs has not.

    `solved` and `theirs` are folders. Without a handout of theirs, marked lines are the secrets.
    """
    secret = "\n".join(code for name in names for code in code_of(solved / name))
    if theirs:
        public = "\n".join(text for name in names for text in _texts(theirs / name))
    else:
        marked = r"(?s:#+ *BEGIN SOLUTION.*?END SOLUTION)|.*# *SOLUTION"
        public = re.sub(
            marked, "", "\n".join(text for name in names for text in _texts(solved / name))
        )
        secret = "\n".join(re.findall(marked, secret))
    for case in _otter_cases(solved, names):
        if case.get("hidden"):
            secret += "\n" + case["code"].replace(">>> ", "")
        else:
            public += "\n" + case["code"]
    files = [path for path in handout.rglob("*") if path.is_file()]
    own = (path for path in files if path.relative_to(handout).parts[0] not in _ENGINE)
    ours = _squeezed("\n".join(text for path in own for text in _texts(path)))
    lines = {line.partition("#")[0].strip() for line in secret.split("\n")}
    long = (line for line in lines if len(line) >= _LEAST_SECRET and "otter" not in line)
    public = _squeezed(public)
    return sorted(
        line for line in long if _squeezed(line) in ours and _squeezed(line) not in public
    )


def _texts(file: Path) -> list[str]:
    if file.suffix != ".ipynb":
        return [file.read_text("utf-8", "replace")]
    return ["".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"]]


def _squeezed(text: str) -> str:
    return re.sub(r"""[\s"'\\]""", "", text)


def _otter_cases(solved: Path, names: list[str]) -> Iterator[dict[str, Any]]:
    noted = json.loads((solved / names[0]).read_bytes())["metadata"].get("otter", {})
    tests = list(noted.get("tests", {}).values())
    for file in solved.glob("tests/*.py"):
        if found := re.search(r"(?ms)^test = (\{.*)", file.read_text("utf-8")):
            tests.append(ast.literal_eval(found[1]))
    for test in (test for test in tests if isinstance(test, dict)):
        yield from (case for suite in test["suites"] for case in suite["cases"])
