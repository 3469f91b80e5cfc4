"""A class of distinct synthetic `lda` submissions, the same in every run."""

import random
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import click
import yaml

ROOT = Path(__file__).resolve().parent.parent
FILE = "lda.py"
_STUB = (ROOT / "exercises" / "lda" / FILE).read_text(encoding="utf-8")
_VARIANTS: dict[str, dict[str, list[str]]] = yaml.safe_load(
    Path(__file__).with_name("variants.yaml").read_bytes()
)
FUNCTIONS = list(_VARIANTS)
# Dealt in turn rather than drawn, so that a small class has the shares of a large one.
_WRONG_IN_TEN = (1, 4, 7)
_LEANINGS = ("numpy",) * 2 + ("loops", "pandas") + ("numpy",) * 4 + ("loops", "numpy")


class Work(Protocol):
    """What a grader needs of a submission, to any assignment."""

    @property
    def name(self) -> str:
        """The student's id."""

    @property
    def source(self) -> str:
        """The text of their file."""

    @property
    def right(self) -> bool:
        """Whether it deserves full marks."""


@dataclass(frozen=True)
class Student:
    name: str
    bodies: dict[str, str]  # by function, in the stub's order
    right: bool

    @property
    def source(self) -> str:
        bodies = iter(self.bodies.values())
        text = re.sub(
            "    raise NotImplementedError",
            lambda _: textwrap.indent(next(bodies).rstrip(), "    "),
            _STUB,
        )
        imports = ["import math"] * ("math." in text) + ["import numpy as np"]
        imports += ["import pandas as pd"] * ("pd." in text)
        return text.replace("import numpy as np", "\n".join(imports))


def is_right(number: int) -> bool:
    """Return whether the student at this place in a class hands in right work."""
    return number % 10 not in _WRONG_IN_TEN


def make_class(size: int) -> list[Student]:
    rng = random.Random(0)
    students: dict[tuple[str, ...], Student] = {}
    while (number := len(students)) < size:
        # The leanings shift by one in each ten, so that every style has wrong work too.
        leaning = _LEANINGS[(number + number // 10) % 10]
        styles = {name: _style(rng, name, leaning) for name in _VARIANTS}
        right = is_right(number)
        if not right:
            for name in rng.sample(FUNCTIONS, rng.choice([1, 1, 2, 3])):
                styles[name] = "catalogued" if rng.random() < 0.8 else "uncatalogued"
        bodies = {name: rng.choice(_VARIANTS[name][style]) for name, style in styles.items()}
        if leaning in styles.values():
            student = Student(f"s{number + 1:04}", bodies, right)
            students.setdefault(tuple(bodies.values()), student)
    return list(students.values())


def _style(rng: random.Random, function: str, leaning: str) -> str:
    return leaning if leaning in _VARIANTS[function] and rng.random() < 0.7 else "numpy"


def write_class(students: Sequence[Work], folder: Path, file: str = FILE) -> Path:
    """Write a folder for each student, and return the folder that holds them."""
    for student in students:
        (folder / student.name).mkdir(parents=True, exist_ok=True)
        (folder / student.name / file).write_text(student.source, encoding="utf-8")
    return folder


def describe(students: list[Student]) -> str:
    wrong = sum(not student.right for student in students)
    pandas = sum("import pandas" in student.source for student in students)
    return f"{len(students)} distinct synthetic submissions ({wrong} wrong, {pandas} using pandas)"


def confirm(grader: str, students: Sequence[Work], shares: Mapping[str, float]) -> None:
    """A broken run must not look fast: right work gets all of the marks, wrong work some."""
    for student in students:
        share = shares.get(student.name)
        if share is None or not (share == 1 if student.right else 0 < share < 1):
            work = "right" if student.right else "wrong"
            raise click.ClickException(
                f"{grader} gave {student.name}'s {work} work this share of the marks: {share}"
            )
