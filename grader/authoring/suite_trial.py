"""Take the solution through an imported suite, and write the assignment's settings from that."""

import re
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

import yaml
from msgspec.structs import asdict, replace

from grader.errors import UserError
from grader.grading.faults import limit_exceeded
from grader.grading.plain_run import PlainOutcome, PlainRun
from grader.grading.plain_suite import collected_cases, describe_verdict
from grader.grading.provable import fit_to_solution, seconds_for, unprovable_tests
from grader.grading.reference import Reference
from grader.grading.setup import prepare_grading
from grader.model.config import Exercise, Limits
from grader.model.course import Course
from grader.protocol.case_ids import function_of
from grader.protocol.messages import Decorators
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.process import Launcher

# What a limit is raised to, if the solution runs into it.
_GENEROUS: dict[str, float] = {"seconds": 30, "memory_mb": 2048, "disk_mb": 256, "answer_mb": 64}


@dataclass
class Trial:
    """What came of taking the solution through the tests. Tests are named as in `Exercise.test`."""

    exercises: list[Exercise] = field(default_factory=list)
    # Why each test fails on the solution, and why each other cannot be proved.
    refused: dict[str, str] = field(default_factory=dict)
    unprovable: dict[str, str] = field(default_factory=dict)
    # Those that pytest skips, or expects to fail.
    switched_off: list[str] = field(default_factory=list)
    raised_limits: dict[str, float] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()
    # The limits that the solution ran into.
    exceeded: set[str] = field(default_factory=set)
    # For each graded test that has any of gradescope-utils' decorators, what they say.
    decorators: dict[str, Decorators] = field(default_factory=dict)


def try_suite(draft: Course, name: str, *, public: bool) -> Trial:
    """Write the draft's assignment.yaml, and prove that the solution then gets full marks."""
    with ExitStack() as stack:
        launcher = stack.enter_context(_launcher_with(draft, name, {}))
        trial = _try(draft, name, launcher, public)
        if trial.exceeded:
            generous = {limit: _GENEROUS[limit] for limit in trial.exceeded}
            launcher = stack.enter_context(_launcher_with(draft, name, generous))
            trial = _try(draft, name, launcher, public)
        if trial.exercises:
            _write_settings(draft, name, trial)
            reference = stack.enter_context(Reference(draft, draft.assignment(name), launcher))
            stack.enter_context(prepare_grading(reference))
    return trial


def _launcher_with(draft: Course, name: str, limits: dict[str, float]) -> closing[Launcher]:
    """Write settings that have these limits, and start a launcher that enforces them."""
    # The tests are not known until pytest has listed them.
    placeholder = Exercise("unknown", 1, test="unknown")
    _write_settings(draft, name, Trial([placeholder], raised_limits=limits))
    return closing(launcher_for(make_policy(draft, draft.assignment(name), "optional")))


def _try(draft: Course, name: str, launcher: Launcher, public: bool) -> Trial:
    with Reference(draft, draft.assignment(name), launcher) as reference:
        assignment, file = reference.assignment, reference.hidden_file
        first = fit_to_solution(reference)
        collected_cases(first, file)
        _require_use_of_solution(reference, first)
        # A second run shows what passes only by luck.
        second = PlainRun(
            reference.launcher, assignment, file, reference.code(reference.sources)
        ).run()
        trial = _verdicts(first, second, public)
        if trial.exercises:
            assignment.adjust(exercises=tuple(trial.exercises))
            faults = unprovable_tests(reference, first.slowest)
            trial.unprovable = {fault.test: fault.reason for fault in faults}
            trial.exceeded |= {limit_exceeded(fault.failure) for fault in faults} & {"answer_mb"}
    trial.exercises = [
        replace(exercise, proved=exercise.test not in trial.unprovable)
        for exercise in trial.exercises
    ]
    needed = replace(assignment.config.limits, seconds=max(Limits().seconds, seconds_for(first)))
    defaults = asdict(Limits())
    trial.raised_limits = {
        key: value for key, value in asdict(needed).items() if value != defaults[key]
    }
    trial.plugins = assignment.config.plugins
    return trial


def _require_use_of_solution(reference: Reference, outcome: PlainOutcome) -> None:
    """Refuse tests that all pass without the solution, as they do if NAME is not their module."""
    assignment, file = reference.assignment, reference.hidden_file
    emptied = reference.code(reference.sources | {assignment.name: "raise ImportError"})
    passed = list(filter(outcome.passed, outcome.verdicts))
    run = PlainRun(reference.launcher, assignment, file, emptied, stops_at_an_accident=True)
    if passed and all(map(run.run(passed).passed, passed)):
        remedy = "NAME is the module that the tests import."
        raise UserError(f"it never imports `{assignment.name}`", remedy, file.path)


def _verdicts(first: PlainOutcome, second: PlainOutcome, public: bool) -> Trial:
    assert first.collected
    trial = Trial()
    passed: Counter[str] = Counter()
    decorated: dict[str, Decorators] = {}
    for case in first.collected.cases:
        test, tested = function_of(case.id), first.verdicts[case.id]
        if tested.verdict == "failed":
            place = f" (at line {tested.test_line})" if tested.test_line else ""
            trial.refused[test] = f"fails on the solution: {describe_verdict(tested)}{place}"
            trial.exceeded |= set(filter(None, [limit_exceeded(tested.failure)]))
        elif tested.verdict == "passed" and not second.passed(case.id):
            trial.refused.setdefault(test, "passed on the solution once, and then failed")
        passed[test] += tested.verdict == "passed"
        if case.decorators:
            decorated[test] = case.decorators
            if (case.decorators.out_of or 0) < 0:
                trial.refused[test] = "its weight is negative"
    sound = [test for test in passed if test not in trial.refused]
    trial.switched_off = [test for test in sound if not passed[test]]
    graded = [test for test in sound if passed[test]]
    short_names = Counter(test.rpartition("::")[2] for test in graded)
    trial.decorators = {test: decorated[test] for test in graded if test in decorated}
    decorators = {test: decorated.get(test, Decorators()) for test in graded}
    for test in sorted(graded, key=lambda test: _position(decorators[test].number)):
        short = test.rpartition("::")[2]
        # In a suite that was written for Gradescope, only a weight gives points.
        points = (decorators[test].out_of or 0) if decorated else passed[test]
        is_public = public and not decorators[test].is_secret
        own_name = short if short_names[short] == 1 else test.replace("::", "_")
        trial.exercises.append(Exercise(own_name, points, test=test, public=is_public))
    return trial


def _position(number: str) -> tuple[bool, list[str | int]]:
    """Return a key that sorts 1.2 before 1.10, and a test without a number last."""
    parts = re.split(r"(\d+)", number)
    return not number, [int(part) if part.isdecimal() else part for part in parts]


def _write_settings(draft: Course, name: str, trial: Trial) -> None:
    fields = ("name", "points", "public", "test", "proved")
    settings: dict[str, Any] = {
        "format": 2,
        "title": name,
        "limits": trial.raised_limits,
        "plugins": list(trial.plugins),
        "exercises": [
            {key: getattr(exercise, key) for key in fields} for exercise in trial.exercises
        ],
        "left_out": [*trial.refused, *trial.switched_off],
    }
    stated = {key: value for key, value in settings.items() if value}
    text = yaml.safe_dump(stated, sort_keys=False, allow_unicode=True)
    (draft.exercises / name / "assignment.yaml").write_text(text, encoding="utf-8")
