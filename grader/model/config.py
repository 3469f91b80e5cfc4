"""The shapes of course.yaml, assignment.yaml and the seed file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Small = Annotated[float, Meta(ge=0, le=1e6)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error, not a silent default."""


class Tolerance(Settings, frozen=True):
    """A number is right when |actual − expected| ≤ relative × |expected| + absolute."""

    reason: str
    relative: Small = 1e-6
    absolute: Small = 0.0


class Limits(Settings, frozen=True):
    # Time spent computing or sleeping in one call; waiting for a busy processor does not count.
    seconds: Positive = 2.0
    memory_mb: Annotated[int, Meta(ge=32)] = 384
    disk_mb: Annotated[int, Meta(ge=1)] = 16
    answer_mb: Annotated[int, Meta(ge=1, le=64)] = 2


class Imports(Settings, frozen=True):
    """Beyond the standard library: with `allow`, only these; and never those in `forbid`."""

    allow: tuple[Name, ...] | None = None
    forbid: tuple[Name, ...] = ()


class Exercise(Settings, frozen=True):
    name: Name
    points: Positive
    formula: str = ""
    hints: tuple[str, ...] = ()
    tolerance: Tolerance | None = None
    # The function returns text, which a person marks.
    written: bool = False


class AssignmentConfig(Settings, frozen=True):
    format: Literal[1]
    title: str
    exercises: Annotated[tuple[Exercise, ...], Meta(min_length=1)]
    tolerance: Tolerance = Tolerance("Room for rounding error in a different order of operations.")
    limits: Limits = Limits()
    imports: Imports = Imports()
    # Earlier assignments whose modules this one imports.
    uses: tuple[Name, ...] = ()
    # Files of exercises/data that the handout carries.
    data: tuple[str, ...] = ()
    show_expected: bool = True

    def __post_init__(self) -> None:
        names = [exercise.name for exercise in self.exercises]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"exercise `{min(repeated)}` is listed twice")


class CourseConfig(Settings, frozen=True):
    format: Literal[1]
    title: str
    # Teaching order. Assignments that are not listed follow, by name.
    order: tuple[Name, ...] = ()


class SeedFile(Settings, frozen=True):
    format: Literal[1]
    seed: Annotated[str, Meta(min_length=16)]
