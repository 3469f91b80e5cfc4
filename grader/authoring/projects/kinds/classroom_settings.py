"""Read GitHub Classroom's tests, from `autograding.json` or from the steps of a workflow."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import yaml

from grader.authoring.projects.kinds.project import Project
from grader.errors import UserError

_GRADER_STEP = r"classroom-resources/autograding-(io|command|python)-grader"


@dataclass(frozen=True)
class ClassroomTest:
    """A command that must exit with 0, and perhaps print something."""

    name: str
    setup: str
    command: str
    typed: str
    expected: str
    comparison: Literal["exact", "included", "regex"] | None
    points: float


class _Entry(msgspec.Struct):
    """A test in `autograding.json`. Classroom writes null for what is left empty."""

    run: str
    name: str | None = None
    setup: str | None = None
    input: str | None = None
    output: str | None = None
    comparison: str | None = None
    points: float | None = None


class _Table(msgspec.Struct):
    tests: list[_Entry]


def is_workflow(project: Project, path: str) -> bool:
    """Tell whether a file is a workflow with steps that compare output or run a command."""
    if not path.endswith((".yml", ".yaml")):
        return False
    return not {"io", "command"}.isdisjoint(re.findall(_GRADER_STEP, project.text(path)))


def is_table(project: Project, path: str) -> bool:
    """Tell whether a file is meant as an `autograding.json`, whatever its name."""
    has_keys = all(key in project.files[path] for key in (b'"tests"', b'"run"'))
    return path.endswith("autograding.json") or (path.endswith(".json") and has_keys)


def read_table(project: Project, path: str) -> list[ClassroomTest]:
    """Return the tests in an `autograding.json`."""
    try:
        entries = msgspec.json.decode(project.text(path), type=_Table, strict=False).tests
    except msgspec.MsgspecError as error:
        raise UserError(f"it is not a table of Classroom's tests: {error}", file=path) from None
    tests = []
    for entry in entries:
        typed, expected = entry.input or "", entry.output or ""
        comparison: Literal["exact", "included", "regex"] | None
        if not (typed or expected):
            comparison = None
        elif entry.comparison == "regex":
            comparison = "regex"
        else:
            comparison = "exact" if entry.comparison == "exact" else "included"
            expected = expected.replace("\r\n", "\n").strip()
        name, setup, points = entry.name or "", entry.setup or "", entry.points or 0
        tests.append(ClassroomTest(name, setup, entry.run, typed, expected, comparison, points))
    return tests


def read_workflow(project: Project, path: str) -> list[ClassroomTest]:
    """Return the tests that a workflow's steps give to Classroom's graders."""
    try:
        # An action gets each of its inputs as text, which is how this loader leaves them.
        workflow = yaml.load(project.text(path), yaml.BaseLoader)
        steps = [step for job in workflow["jobs"].values() for step in job.get("steps", ())]
        return [
            _step_test(found[1], {key: text.strip() for key, text in step["with"].items()})
            for step in steps
            if (found := re.match(_GRADER_STEP, step.get("uses", "")))
        ]
    except KeyError as error:
        raise UserError(f"a workflow for Classroom needs {error}", file=path) from None
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise UserError(f"it is not a workflow for Classroom: {error}", file=path) from None


def _step_test(grader: str, inputs: dict[str, str]) -> ClassroomTest:
    setup, points = inputs.get("setup-command", ""), int(float(inputs.get("max-score") or 0))
    if grader == "python":
        raise ValueError(
            "autograding-python-grader cannot be mixed with other steps. Name the pytest files"
            " with --tests, or make that step a command"
        )
    name, command = inputs["test-name"], inputs["command"]
    if grader == "command":
        return ClassroomTest(name, setup, command, "", "", None, points)
    methods: dict[str, Any] = {"exact": "exact", "contains": "included", "regex": "regex"}
    if (method := inputs["comparison-method"]) not in methods:
        raise ValueError(f"`comparison-method` is `{method}`, and not one of {', '.join(methods)}")
    typed, expected = inputs.get("input", ""), inputs["expected-output"]
    return ClassroomTest(name, setup, command, typed, expected, methods[method], points)
