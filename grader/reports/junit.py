"""A result as JUnit XML, with one test case per exercise."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

from grader.model.result import ExerciseResult, Result
from grader.reports.explanation import FORM_ONLY, cause, has_only_right_form, noted, plain_text

_TAGS = {"failed": "failure", "stopped": "failure", "fault": "error", "pending": "skipped"}


def junit(result: Result) -> bytes:
    """Return a result as JUnit XML, with a test case for each exercise."""
    counts = Counter(_tag(exercise, result) for exercise in result.exercises)
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name=result.assignment,
        tests=str(len(result.exercises)),
        failures=str(counts["failure"]),
        errors=str(counts["error"]),
        skipped=str(counts["skipped"]),
    )
    for exercise in result.exercises:
        case = SubElement(suite, "testcase", name=exercise.name, classname=result.assignment)
        if tag := _tag(exercise, result):
            message = "A person marks this." if tag == "skipped" else cause(exercise)
            message = FORM_ONLY if has_only_right_form(exercise, result) else message
            SubElement(case, tag, message=message).text = plain_text(exercise, result)
    SubElement(suite, "system-out").text = "\n".join(noted(note, result) for note in result.notes)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _tag(exercise: ExerciseResult, result: Result) -> str | None:
    """Return the element that says why an exercise is not a plain pass, if it is not."""
    return "skipped" if has_only_right_form(exercise, result) else _TAGS.get(exercise.status)
