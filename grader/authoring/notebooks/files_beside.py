"""Find the files beside a notebook that it uses. Its folder may also hold what is secret."""

import re
from pathlib import Path

from grader.authoring.notebooks.foreign import Foreign
from grader.authoring.notebooks.solutions import BadMarker, split_versions
from grader.files import read_files
from grader.source.imports import imports_in, modules_named_by

# What Otter reads or writes. Its tests and its output hold hidden tests and solutions.
_OTTERS_OWN = re.compile(r"(?:ok_)?tests|dist|autograder.*|otter|otter_config\.json|.*\.ok")
_WRITTEN = re.compile(
    r"""(?:\.to_\w+|\.save\w*|\.write_\w+)\(\s*["']([^"']+)["']"""
    r"""|\bopen\(\s*["']([^"']+)["']\s*,\s*(?:mode *= *)?["'][wx]"""
    r"""|^%%writefile +(\S+)""",
    re.MULTILINE,
)


def add_files_beside(foreign: Foreign) -> None:
    """Hand out the files and packages that a notebook names, unless only hidden tests name them.

    A file that the solution writes is its answer, and a module that only the solution names may
    be one, so those stay behind.
    """
    folder = foreign.file.parent
    shown, solution, hidden = _texts(foreign)
    is_known = not foreign.settings.get("needs_starter")
    entries = [
        path
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix != ".ipynb" and path.name != "__pycache__"
        if not (_OTTERS_OWN.fullmatch(path.name) and foreign.settings["imported_from"] == "otter")
    ]
    public = _used_by(f"{shown}\n{solution}", entries)
    written = {Path("".join(path)).as_posix() for path in _WRITTEN.findall(solution)}
    for name, content in public.items():
        top = name.partition("/")[0].removesuffix(".py")
        is_code_of_solution = name == f"{top}.py" and not _is_mentioned(top, shown, public)
        if name in written or name in foreign.private:
            continue
        if is_known and is_code_of_solution and name not in foreign.given:
            foreign.problems.append(
                f"{foreign.file.name}: only the solution uses `{name}`, which may hold an answer."
                " If students are to have it, name it in a cell that they get"
            )
        elif _names(name, hidden) and not _names(name, f"{shown}\n{solution}") and top != name:
            foreign.private.setdefault(name, content)
        else:
            foreign.given.setdefault(name, content)
    for name, content in _used_by(hidden, entries).items():
        if name not in foreign.given and name not in written:
            foreign.private.setdefault(name, content)
    carried = {name.partition("/")[0] for name in (*foreign.given, *foreign.private)}
    foreign.left_behind = [path.name for path in entries if path.name not in carried]


def _texts(foreign: Foreign) -> tuple[str, str, str]:
    """What students get, what only the solution has, and the hidden tests."""
    shown, solution, hidden = list[str](), list[str](), list[str]()
    for added in foreign.cells():
        if added.heading == "SOLUTION":
            solution += [added.cell.source] if added.cell.is_code else []
        elif added.heading == "HIDDEN TEST":
            hidden.append(added.cell.source)
        elif added.heading in ("", "PROMPT", "TEST"):
            try:
                versions = split_versions(added.cell.source, is_code=added.cell.is_code)
            except BadMarker:
                continue  # the import is refused for that
            shown.append(versions.student)
            solution += [versions.secret] if added.cell.is_code else []
    return "\n".join(shown), "\n".join(solution), "\n".join(hidden)


def _used_by(text: str, entries: list[Path]) -> dict[str, bytes]:
    """The files that a text names or imports, and those that these modules use in turn."""
    files: dict[str, bytes] = {}
    texts, waiting = [text], list(entries)
    for user in texts:
        imported = {
            module.partition(".")[0]
            for node in imports_in(user)
            for module in modules_named_by(node)
        }
        for path in list(waiting):
            if not (path.name.removesuffix(".py") in imported or _is_path_in(path, user)):
                continue
            waiting.remove(path)
            found = (
                {path.name: path.read_bytes()} if path.is_file() else read_files(path, path.parent)
            )
            for name, content in found.items():
                if not name.endswith(".ipynb") and "/." not in name:
                    files[name] = content
                    texts += [content.decode(errors="replace")] if name.endswith(".py") else []
    return files


def _is_path_in(path: Path, text: str) -> bool:
    """Whether a text has a path or link that starts with this entry of the notebook's folder."""
    name = re.escape(path.name)
    if path.is_dir():
        pattern = rf"""["'`(=](?:\./)?{name}[/\\]|["'](?:\./)?{name}["']"""
    elif path.suffix in (".py", ""):  # a mention in a sentence is too little to hand out code
        pattern = rf"""(?:["'(]|%run +|%load +)(?:\./)?{name}(?:["')]|$)"""
    else:
        pattern = rf"(?<![\w/.-])(?:\./)?{name}(?![\w-])"
    return bool(re.search(pattern, text, re.MULTILINE))


def _names(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(Path(name).name)}(?!\w)", text))


def _is_mentioned(module: str, shown: str, files: dict[str, bytes]) -> bool:
    others = (
        content.decode(errors="replace")
        for name, content in files.items()
        if name.endswith(".py") and name != f"{module}.py"
    )
    return any(re.search(rf"\b{re.escape(module)}\b", text) for text in (shown, *others))
