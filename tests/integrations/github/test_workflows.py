"""What the generated workflows ask for, and what actionlint makes of them."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from grader.reports.pages import render
from tests.integrations.github.course import edit, run, statgrade, write

ROOT = Path(__file__).parents[3]


@pytest.fixture
def generate(course):
    def generated(*options, exits=0):
        write(course.root, {"it's a: list.csv": "github\none\n"})
        return statgrade(
            *("workflow", "totals", "--course", course.root, "--repositories", "org/t-{github}"),
            *("--roster", course.root / "it's a: list.csv", *options),
            exits=exits,
        )

    return generated


@pytest.fixture
def workflows(course, generate):
    generate("--until", "2026-10-16T23:59-04:00")
    folder = course.root / ".github/workflows"
    student = render("handout/check.yml.j2", assignment=course.assignment("totals"))
    write(folder, {"check.yml": student})
    return [*folder.iterdir(), *ROOT.glob(".github/workflows/*.yml")]


def test_every_workflow_passes_actionlint(workflows):
    actionlint = shutil.which("actionlint") or shutil.which("actionlint", path=ROOT / ".tools/bin")
    if not actionlint:
        stop = pytest.fail if os.environ.get("STATGRADE_REQUIRE_ACTIONLINT") == "1" else pytest.skip
        stop("actionlint is neither on PATH nor in .tools/bin")
    assert run(actionlint, *workflows) == ""


def test_each_job_has_the_least_permissions_and_only_its_own_secret(workflows):
    rights = {}
    for file in workflows:
        workflow = yaml.safe_load(file.read_text())
        assert "secrets." not in str(workflow.get("env"))
        for name, job in workflow["jobs"].items():
            secrets = [word for word in str(job).split() if word.startswith("secrets.")]
            rights[name] = (job.get("permissions", workflow["permissions"]), *secrets)
            for step in job["steps"]:
                assert "${{" not in step.get("run", "")
                if step.get("uses", "").startswith("actions/checkout"):
                    assert name != "grade" and step["with"]["persist-credentials"] is False
    assert rights == {
        "check": ({"contents": "read"},),
        "test": ({"contents": "read"},),
        "laptops": ({"contents": "read"},),
        "fetch": ({"contents": "read"}, "secrets.STATGRADE_FETCH_TOKEN"),
        "grade": ({},),
        "publish": ({"contents": "write"}, "secrets.STATGRADE_PUBLISH_TOKEN"),
    }


def test_the_engine_is_carried_and_never_installed_by_name(course, generate):
    generate()
    carried = course.root / ".github/statgrade"
    needs = (carried / "requirements.txt").read_text()
    assert "numpy==" in needs and "statgrade" not in needs
    assert (carried / "grader/classroom/batch/run.py").exists()
    assert [each.name for each in (carried / "grader/bundled").iterdir()] == ["templates"]


def test_the_tokens_are_asked_for_on_all_repositories(generate):
    # A token's list of chosen repositories stops at 50, and leaves out those made later.
    assert "All repositories" in generate()


def test_slips_are_refused_before_anything_is_written(course, generate, tmp_path):
    write(tmp_path, {"due.yaml": "due: 2026-10-09\ntimezone: UTC\n"})
    assert "not a schedule" in generate("--schedule", "daily", exits=2)
    assert "course's folder" in generate("--policy", tmp_path / "due.yaml", exits=2)
    edit(course.exercises / "totals/assignment.yaml", "[numpy,", "[not_installed,")
    assert "`not_installed`, but it is not installed" in generate(exits=2)
    assert not (course.root / ".github").exists()
