"""Read and write the cells of a notebook. nbformat is slow to import, so that waits for one."""

import base64
import binascii
import json
import re
import warnings
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.errors import Refusal
from grader.grading.requirements import require_installed
from grader.model.work import picture_type

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# With one of these tags, Jupyter's runner or Otter passes over a cell.
_NOT_RUN = ("skip-execution", "otter_ignore")
# Enough for a photograph from a phone.
_MAX_IMAGE_CHARACTERS = 1 << 23

Role = Literal["given", "answer", "check", "test"]


class Cell(Struct):
    cell_type: str = ""
    source: str = ""
    id: Any = None
    metadata: dict[str, Any] = {}
    outputs: list[dict[str, Any]] = []
    attachments: dict[str, dict[str, Any]] | None = None
    execution_count: Any = None

    @classmethod
    def of(
        cls, kind: str, source: str, id: str, question: str = "", role: Role = "given"
    ) -> "Cell":
        """A cell of a handout. Some editors change ids, so its metadata has one too."""
        id = re.sub(r"[^A-Za-z0-9_-]", "-", id)[-64:]
        return cls(kind, source, id, {"statgrade": {"id": id, "question": question, "role": role}})

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def question(self) -> str:
        return str(self.noted("statgrade").get("question", ""))

    @property
    def role(self) -> str:
        return str(self.noted("statgrade").get("role", "given"))

    @property
    def ids(self) -> set[str]:
        """As Jupyter, Colab, our handouts and nbgrader's give them."""
        noted = self.noted("statgrade").get("id"), self.noted("nbgrader").get("grade_id")
        return {id for id in (self.id, self.metadata.get("id"), *noted) if isinstance(id, str)}

    @property
    def is_skipped(self) -> bool:
        """Whether it is marked as one that is not run with the rest."""
        tags = self.metadata.get("tags")
        is_tagged = isinstance(tags, list) and any(tag in tags for tag in _NOT_RUN)
        return is_tagged or bool(self.noted("otter").get("ignore"))

    @property
    def lasting_metadata(self) -> dict[str, Any]:
        """The metadata that a copy needs in order to be skipped if this cell is."""
        return {"tags": [_NOT_RUN[0]]} if self.is_code and self.is_skipped else {}

    def noted(self, tool: str) -> dict[str, Any]:
        found = self.metadata.get(tool)
        return found if isinstance(found, dict) else {}

    @property
    def shown(self) -> str:
        """The text that it printed, and the value that it ended in."""
        texts = (
            each.get("text", "") if each.get("name") == "stdout" else _data(each).get("text/plain")
            for each in self.outputs
            if not _picture(_data(each))
        )
        return "".join(text.removesuffix("\n") + "\n" for text in texts if isinstance(text, str))

    @property
    def images(self) -> list[str]:
        """The pictures among its outputs or its attachments, in base64."""
        bundles = [*map(_data, self.outputs), *(self.attachments or {}).values()]
        found = list(map(_picture, bundles))
        found += re.findall(r"data:image/\w+;base64,([\w+/=]+)", self.source)  # as Colab pastes
        return list(filter(_can_be_shown, found))


class Notebook(Struct):
    cells: list[Cell]
    metadata: dict[str, Any] = {}


def read_notebook(name: str, content: bytes) -> Notebook:
    """Of any version. What merely breaks the schema, as some editors' files do, is let pass."""
    require_installed(name, ["IPython", "nbformat"])  # the handout of a .py file asks for neither
    import nbformat

    try:
        data = {"metadata": {}, "nbformat": 4} | json.loads(content)
        for cell in data.get("cells", ()):
            cell.setdefault("metadata", {})
        with warnings.catch_warnings(action="ignore"):
            node = nbformat.convert(nbformat.reader.reads(json.dumps(data)), 4)
        notebook = msgspec.convert(node, Notebook)
    except Exception as error:  # nbformat lets out whatever a malformed file makes it raise
        cause = str(error).partition("\n")[0][:200]
        if isinstance(error, json.JSONDecodeError):
            cause = f"it is cut short, or is not JSON: {cause}"
        if re.search(rb"^<{7} ", content, re.MULTILINE):
            cause = "it holds the marks of a git merge conflict"
        elif content.lstrip().startswith(b"<"):
            cause = "it is a web page"
        raise Refusal(
            f"`{name}` is not a readable notebook ({cause}). Save or download it again as .ipynb."
        ) from None
    if not notebook.cells:
        raise Refusal(f"`{name}` is not a readable notebook: it has no cells.")
    for cell in notebook.cells:
        cell.source = re.sub(r"\r\n?", "\n", cell.source).encode(errors="replace").decode()
    return notebook


def write_notebook(cells: Iterable[Cell]) -> str:
    """With no outputs, and no metadata but what each cell is given."""
    import nbformat
    from nbformat import v4

    makers: dict[str, Any] = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
    nodes = []
    for number, cell in enumerate(cells, 1):
        more = {"attachments": cell.attachments} if cell.attachments else {}
        make = makers.get(cell.cell_type, v4.new_raw_cell)
        nodes.append(make(cell.source, id=cell.id or f"c{number}", metadata=cell.metadata, **more))
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return f"{nbformat.writes(v4.new_notebook(cells=nodes, metadata=metadata))}\n"


def _data(output: dict[str, Any]) -> dict[str, Any]:
    data = output.get("data")
    return data if isinstance(data, dict) else {}


def _picture(bundle: dict[str, Any]) -> str:
    """Return the base64 of the picture among the forms of one output or attachment, or ""."""
    kinds = ("image/png", "image/jpeg", "image/gif", "image/webp")
    return "".join(str(next((bundle[kind] for kind in kinds if kind in bundle), "")).split())


def _can_be_shown(picture: str) -> bool:
    try:
        is_small = len(picture) <= _MAX_IMAGE_CHARACTERS
        return bool(is_small and picture_type(picture) and base64.b64decode(picture, validate=True))
    except (binascii.Error, ValueError):
        return False
