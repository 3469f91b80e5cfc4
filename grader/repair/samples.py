"""Make samples for an answer key: calls, with what the reference and known mistakes answer."""

import ast
import re

from msgspec.structs import replace

from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.course_code import running_here
from grader.grading.reference import Reference
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import np

_SHAPE = re.compile(
    r"^\s*(\w+(?:, \w+)*) :.*?shape \(([^)]*)\)(?:.*?(\w+)(?: < \w+)? distinct)?", re.M
)


def make_sample(reference: Reference, call: Call, reply: Reply, feature: str = "") -> Sample:
    """Return a sample of this call, with the sizes that the reference's docstring names."""
    _, node = reference.functions.get(call.function, ("", None))
    docstring = (node and ast.get_docstring(node)) or ""
    sizes = _sizes(parameters_of(reference, call.function), docstring, call)
    return Sample(call, reply, feature, sizes)


def with_more_samples(reference: Reference, key: ExerciseKey, calls: list[Call]) -> ExerciseKey:
    """Return the key with these calls as its last samples.

    It has no lookalikes, since their replies to the new calls are not recorded.
    """
    samples = [
        replace(make_sample(reference, call, reply), is_public=False)
        for call, reply in zip(calls, reference.replies(calls), strict=True)
    ]
    catalogue = {
        mistake.id: mistake
        for mistake in reference.catalogue
        if mistake.exercise == calls[0].function
    }
    mistakes = []
    with running_here(reference.course, reference.assignment):
        for recording in key.mistakes:
            replies = [catalogue[recording.id].bounded_reply(call) for call in calls]
            mistakes.append(replace(recording, replies=[*recording.replies, *replies]))
    return replace(key, samples=[*key.samples, *samples], mistakes=mistakes, lookalikes=[])


def parameters_of(reference: Reference, function: str) -> list[str]:
    """Return the names of the parameters of one of the reference's functions."""
    if function not in reference.functions:
        return []
    given = reference.functions[function][1].args
    return [parameter.arg for parameter in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


def _sizes(parameters: list[str], docstring: str, call: Call) -> dict[str, int | list[int]]:
    """Read sizes from lines like `y : ndarray of shape (n,), with K distinct labels`."""
    values = dict(zip(parameters, call.values(), strict=False))
    sizes: dict[str, int | list[int]] = {}
    for names, axes, distinct in _SHAPE.findall(docstring):
        for value in (values[name] for name in names.split(", ") if name in values):
            named = zip(axes.replace(" ", "").split(","), np.shape(value), strict=False)
            sizes |= {axis: length for axis, length in named if axis.isidentifier()}
            if distinct.isupper():
                counts = np.unique(value, return_counts=True)[1].tolist()
                sizes |= {distinct: len(counts), f"n_{distinct.lower()}": counts}
    return sizes
