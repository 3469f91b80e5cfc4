"""The record in `reference/released/` of what is fixed for an assignment."""

import os
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from grader.model.config import Positive, Settings
from grader.model.settings import read_settings

# The limits that follow the reference, unless assignment.yaml states them.
FittedLimit = Literal["seconds", "memory_mb", "disk_mb", "answer_mb"]


class Released(Settings, frozen=True):
    """What the last handout of an assignment pinned, and the limits under which it is graded."""

    # Format 1 has only `versions`, so that its limits are not fixed yet.
    format: Literal[1, 2] = 2
    versions: dict[str, str] = msgspec.field(default_factory=dict)
    limits: dict[FittedLimit, Positive] = msgspec.field(default_factory=dict)
    # If no handout states the limits: a digest of the solution and checks that they are for.
    graded_with: str = ""

    @property
    def handed_out_limits(self) -> dict[FittedLimit, float]:
        """The limits that a handout has promised to students."""
        return {} if self.graded_with else self.limits


def read_released(file: Path) -> Released:
    """Return an assignment's record, which is empty if there is no such file."""
    return read_settings(file, Released) if file.exists() else Released()


def write_released(file: Path, released: Released) -> None:
    """Write an assignment's record in one step, since other workers may be reading it."""
    content = msgspec.to_builtins(released) | {"format": 2}
    content["limits"] = {name: whole_if_possible(value) for name, value in released.limits.items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    settings = {name: value for name, value in content.items() if value}
    draft.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
    draft.replace(file)


def whole_if_possible(amount: float) -> float:
    """Return a whole number as an `int`, and any other as it is."""
    return int(amount) if amount == int(amount) else amount
