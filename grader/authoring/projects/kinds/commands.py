"""Turn a line for a shell into a call of a function of `helpers/commands.py`.

A line that only starts Python needs no shell. Without one, the isolated run can prove its test.
"""

import posixpath
import re
import shlex
from dataclasses import dataclass

from grader.authoring.projects.kinds.project import Project, is_named_like_tests

_COMMAND_START = r"(?:^|(?<=[;&|(\n]))\s*"
# These make a fresh machine ready. Here, libraries are installed beside statgrade beforehand.
_INSTALLING = re.compile(
    _COMMAND_START + r"(?:sudo(?: +-\S+)* +)?"
    r"(?:(?:python[\d.]* +-m +|uv +)?pip[\d.]*|apt|apt-get|conda|poetry|pipenv)(?: +-\S+)*"
    r" +(?:install|update|upgrade)\b(?:[<>]&|[^;&|\n])*"
)
# The sandbox refuses this, and a script is run by its interpreter anyway.
_MAKING_EXECUTABLE = re.compile(_COMMAND_START + r"(?:sudo +)?chmod +[^;&|\n]*")
_PYTHON = re.compile(r"(?:/usr/(?:local/)?bin/)?python[\d.]*")
_PYTEST_SETTINGS = {
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}


@dataclass(frozen=True)
class Command:
    """A line for a shell, as a Python expression that runs it and gives its output."""

    call: str
    # The project's files that the line names, or that a test runner in it would find.
    files: frozenset[str]


def without_installing(line: str) -> tuple[str, list[str]]:
    """Return a line without what makes a machine ready, and its commands that install packages."""
    dropped = [found.strip() for found in _INSTALLING.findall(line)]
    rest = _MAKING_EXECUTABLE.sub(" true ", _INSTALLING.sub(" true ", line))
    return re.sub(r"^(\s*true\s*(&&|;|\n|$))+", "", rest).strip().removesuffix(";"), dropped


def command_for(project: Project, line: str, typed: str = "") -> Command:
    """Return the call that runs a line, with `typed` as its input."""
    line = _with_interpreters(project, line)
    files = _files_used(project, line)
    rest = f", {typed!r}" if typed else ""
    match _simple_words(line):
        case ["pytest", *arguments]:
            # Unlike `python -m pytest`, it does not import from the current folder.
            call = _pytest_call(project, ["-P", "-m", "pytest", *arguments])
        case ["python", "-m", "pytest", *arguments]:
            call = _pytest_call(project, ["-m", "pytest", *arguments])
        case ["python", "-m", "unittest", *arguments]:
            call = f"run_unittest({['-m', 'unittest', *arguments]!r})"
        case ["python", *arguments]:
            call = f"run_python({arguments!r}{rest})"
        case ["bash" | "sh" as shell, script] if posixpath.normpath(script) in project.files:
            name = f"./{posixpath.normpath(script)}"
            call = f"""run_shell('. "$0"'{rest}, shell={shell!r}, name={name!r})"""
        case _:
            call = f"run_shell({line!r}{rest})"
    return Command(call, frozenset(files))


def interpreter_of(project: Project, path: str) -> str:
    """Return the command that runs a script of the project."""
    first_line = project.files[path].partition(b"\n")[0]
    if path.endswith(".py") or (first_line.startswith(b"#!") and b"python" in first_line):
        return "python"
    return "sh" if re.match(rb"#!.*[/ ]sh\b", first_line) else "bash"


def _with_interpreters(project: Project, line: str) -> str:
    """Call every Python `python`, and run `./script` by its interpreter: no file is executable."""

    def replacement(found: re.Match[str]) -> str:
        space, word = found.groups()
        if _PYTHON.fullmatch(word):
            return f"{space}python"
        if "/" in word and (path := posixpath.normpath(word)) in project.files:
            return f"{space}{interpreter_of(project, path)} {word}"
        return f"{space}pytest" if word == "py.test" else found[0]

    # Quoted text is matched too, so that nothing within it is taken for a command.
    pattern = r"""'[^']*'|"(?:\\.|[^"\\])*"|(?:^|(?<=[;&|(\n]))(\s*)([\w./-]+)"""
    return re.sub(pattern, lambda found: replacement(found) if found[2] else found[0], line)


def _simple_words(line: str) -> list[str]:
    """Return the words of a line that needs nothing of a shell but its quotes, or else none."""
    unquoted = re.sub(r"""'[^']*'|"[^"$`\\]*\"""", "", line)
    return [] if re.search(r"""[|&;<>()$`\\*?\[{#~\n'"]""", unquoted) else shlex.split(line)


def _pytest_call(project: Project, arguments: list[str]) -> str:
    """Return a call that runs pytest with the project's own settings, and never a student's."""
    if "-c" in arguments[:-1]:
        return f"run_pytest({arguments!r}, {arguments[arguments.index('-c') + 1]!r})"
    for path, heading in _PYTEST_SETTINGS.items():
        if path in project.files and heading in project.text(path):
            return f"run_pytest({arguments!r}, {path!r})"
    return f"run_pytest({arguments!r})"


def _files_used(project: Project, line: str) -> set[str]:
    """Return the files that a line or its shell scripts name, or that a test runner would find."""
    lines = [line]
    files: set[str] = set()
    for text in lines:
        named = project.named_in(text)
        for words in re.findall(r"-m +(?:unittest\b([^;&|\n]*)|([\w.]+))", text):
            for module in re.findall(r"[\w.]+", " ".join(words)):
                parts = module.split(".")
                paths = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
                endings = (".py", "/__main__.py")
                named |= {path + end for path in paths for end in endings} & project.files.keys()
        if re.search(r"\b(pytest|unittest)\b", text) and not any(map(is_named_like_tests, named)):
            named |= set(filter(is_named_like_tests, project.python_files))
        lines += [project.text(path) for path in named - files if path.endswith((".sh", ".bash"))]
        files |= named
    return files
