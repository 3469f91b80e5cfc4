"""Import a pytest suite and grade with it, through the command line and the files it writes."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import click
import yaml

from benchmarks.measure import stored_results


def statgrade(course: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    """Run a command in the course's folder."""
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    quiet = os.environ | {"STATGRADE_PROGRESS": "0"}
    return subprocess.run(
        command, cwd=course, env=quiet, capture_output=True, text=True, check=False
    )


def require_success(done: subprocess.CompletedProcess[str]) -> None:
    """Stop the benchmark with the output of a command that failed."""
    if done.returncode:
        raise click.ClickException(f"`{' '.join(done.args)}` failed:\n{done.stdout}{done.stderr}")


def settings_file(course: Path, name: str) -> Path:
    """Return the path of an assignment's assignment.yaml."""
    return course / "exercises" / name / "assignment.yaml"


def exercises_of(course: Path, name: str) -> list[dict[str, Any]]:
    """Return the exercises that an import wrote, one for each test."""
    return list(yaml.safe_load(settings_file(course, name).read_bytes())["exercises"])


def grade(course: Path, name: str, jobs: int) -> dict[str, dict[str, Any]]:
    """Grade the course's folder `class`, and return each student's result."""
    require_success(statgrade(course, "grade", name, "class", "--out", "out", f"-j{jobs}"))
    return stored_results(course / "out")


def passes(result: dict[str, Any], exercises: list[dict[str, Any]]) -> dict[str, bool]:
    """Return whether each test passed. Where two runs disagree, that is the plain run's verdict."""
    test_of = {each["name"]: each["test"] for each in exercises}
    return {test_of[each["name"]]: _has_passed(each) for each in result["exercises"]}


def _has_passed(exercise: dict[str, Any]) -> bool:
    if exercise.get("doubt") and exercise.get("plain_score") is not None:
        return bool(exercise["plain_score"] == exercise["max_score"])
    return bool(exercise["status"] == "passed")


def doubts(result: dict[str, Any]) -> dict[str, str]:
    """Return why each exercise that waits for a person does so."""
    return {each["name"]: each["doubt"] for each in result["exercises"] if each.get("doubt")}


def differences(ours: dict[str, bool], theirs: dict[str, bool]) -> list[str]:
    """Describe each verdict that is not pytest's. A test that pytest did not run has failed."""
    words = {True: "passes", False: "fails", None: "has no verdict"}
    return [
        f"{test} {words[ours.get(test)]} here, and {words[theirs.get(test, False)]} in pytest"
        for test in sorted({*ours, *theirs})
        if ours.get(test) != theirs.get(test, False)
    ]
