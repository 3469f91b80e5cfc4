"""Record from a course's reference what a handout needs in order to check work without it."""

import ast
from collections.abc import Set

from msgspec.structs import replace

from grader.diagnosis.recording import AnswerKeyCache
from grader.grading.answer_key import AnswerKey
from grader.grading.check_file import CheckFile
from grader.grading.prepared import Grading
from grader.grading.public_tests import require_no_secret_test
from grader.grading.reference import Reference
from grader.grading.setup import grading_with_checks_only
from grader.model.course import Assignment, Course
from grader.practice.form_checks import checked_only_for_form
from grader.practice.needed_packages import pinned_versions
from grader.reports.assets import page_assets
from grader.sandbox.process import Launcher
from grader.source.notebook_text import code_of_question


def record_key(reference: Reference, grading: Grading) -> AnswerKey:
    """Return the answer key for the public checks. `grading` has run the hidden ones."""
    assignment = reference.assignment
    if grading.plain_suite:
        require_no_secret_test(reference.public_file, grading.plain_suite.all_cases)
    hidden = grading.suite.rehearsal
    key_cache = AnswerKeyCache(reference, grading.suite)
    public = key_cache.public.rehearsal
    # What the reference shows on hidden input must hold at home too.
    public.changes |= hidden.changes
    zeros = public.conventions.tiny_answers_are_zero | hidden.conventions.tiny_answers_are_zero
    public.conventions = replace(hidden.conventions, tiny_answers_are_zero=zeros)
    key = key_cache.whole(page_assets(key_cache), {})
    if assignment.rules.has_authored_checks:
        form_only = checked_only_for_form(reference, key_cache.public, grading.suite)
        key = replace(key, form_only=form_only, handed_out=_questions_as_handed_out(reference))
    _withhold_names(key, _names_in(reference.public_file))
    return replace(key, versions=pinned_versions(reference, key))


def public_side(
    course: Course, assignment: Assignment, launcher: Launcher
) -> tuple[AnswerKey, CheckFile]:
    """Return the answer key and the public checks, as a handout would carry them."""
    with Reference(course, assignment, launcher) as reference:
        grading = grading_with_checks_only(reference, course.seed)
        return record_key(reference, grading), reference.public_file


def _questions_as_handed_out(reference: Reference) -> dict[str, str]:
    """Return the stub's code for each question of a notebook in which there is code to write."""
    assignment = reference.assignment
    if not assignment.rules.has_notebook_questions:
        return {}
    stub, solution = assignment.stub.read_text("utf-8-sig"), reference.sources[assignment.main]
    return {
        name: code
        for name in assignment.checked
        if (code := code_of_question(stub, name)) and code != code_of_question(solution, name)
    }


def _names_in(file: CheckFile) -> set[str]:
    """Return every name that a file's code holds, which the student can read there anyway."""
    fields = (value for node in file.nodes for _, value in ast.iter_fields(node))
    return {name for value in fields if type(value) is str for name in value.split(".")}


def _withhold_names(key: AnswerKey, public: Set[str]) -> None:
    """The names of the reference's own helpers would hint at its method."""
    interface = key.rehearsal.interface
    modules = {
        module: replace(names, defined=[each for each in names.defined if each in public])
        for module, names in interface.modules.items()
    }
    procedures = interface.procedures & public
    key.rehearsal.interface = replace(interface, modules=modules, procedures=procedures)
