"""A result as JUnit XML, with one test case per exercise."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

from grader.model.result import Result
from grader.reports.explanation import cause, noted, plain_text

_TAGS = {"failed": "failure", "stopped": "failure", "fault": "error", "pending": "skipped"}


def junit(result: Result) -> bytes:
    counts = Counter(_TAGS.get(exercise.status) for exercise in result.exercises)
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
        if tag := _TAGS.get(exercise.status):
            message = "A person marks this." if tag == "skipped" else cause(exercise)
            SubElement(case, tag, message=message).text = plain_text(exercise, result)
    SubElement(suite, "system-out").text = "\n".join(map(noted, result.notes))
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document
