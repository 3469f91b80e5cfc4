"""Try an imported notebook's solution on its tests, in a draft of the course."""

from contextlib import closing

from grader.authoring.notebooks.generating import Generator
from grader.files import write_files
from grader.grading.reference import Reference
from grader.model.course import Course
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy


def failing_tests(draft: Course, name: str) -> dict[int, str]:
    """Why each test that the solution does not pass fails, by its cell."""
    generator = Generator(draft, name)
    files = generator.files()
    write_files(
        draft.root, {str(f.relative_to(draft.root)): it.encode() for f, it in files.items()}
    )
    assignment = draft.assignment(name)
    numbers = {each: check.test.number for check in generator.checks for each in check.functions}
    with (
        closing(launcher_for(make_policy(draft, assignment, "optional"))) as launcher,
        Reference(draft, assignment, launcher) as reference,
    ):
        files_of_checks = reference.hidden_file, reference.public_file
        faults = [f for it in files_of_checks for f in reference.rehearse_file(it, draft.seed)[1]]
    return {numbers[it.test]: it.reason.replace("the reference", "the solution") for it in faults}
