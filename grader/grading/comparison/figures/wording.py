"""Compare the texts on a figure, and quote them in a message."""

import re
from collections.abc import Sequence

from grader.protocol.figures.drawing import Marks

_MAX_LISTED = 6
_MAX_QUOTED = 60


def plain(text: str) -> str:
    """Return a text without what does not change its meaning: capitals, spacing and `$`."""
    text = re.sub(r"\\mathdefault\{(.*)\}", r"\1", text).replace("$", "").replace("−", "-")
    return " ".join(text.casefold().split())


def quoted(text: str) -> str:
    """Return a text in quotation marks, cut short if it is long."""
    return repr(text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}...")


def listed(texts: Sequence[str]) -> str:
    """Return the first few of some texts, quoted."""
    more = ", ..." if len(texts) > _MAX_LISTED else ""
    return ", ".join(map(quoted, texts[:_MAX_LISTED])) + more


def noun_for(marks: Marks) -> str:
    """Return what a student would call these marks."""
    if marks.kind in ("bars", "boxes"):
        return f"{'horizontal' if marks.is_horizontal else 'upright'} {marks.kind}"
    if marks.kind == "line" and marks.role == "error bar":
        return "error bars"
    nouns = {
        "points": "separate points",
        "line": "a line",
        "area": "a shaded area",
        "band": "a shaded band",
        "slices": "a pie chart",
        "cells": "a heat map or image",
    }
    is_singular = marks.name in ("shape", "surface", "circle", "rectangle", "table", "line in 3D")
    name = "an ellipse" if marks.name == "ellipse" else f"a {marks.name}" if is_singular else ""
    return nouns.get(marks.kind) or name or marks.name or marks.kind
