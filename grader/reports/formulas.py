"""An author's LaTeX as MathML. Never give it a student's text: it does not escape."""

import re
from pathlib import Path
from xml.etree import ElementTree

from latex2mathml.converter import convert

from grader.errors import UserError


def mathml(latex: str, file: Path, display: str = "block") -> str:
    """Return a formula as MathML. Raise UserError, naming `file`, if it cannot be drawn."""
    try:
        markup: str = convert(latex, display=display)
        ElementTree.fromstring(markup)
    except Exception as error:  # the converter's errors share no base class
        problem = f"the formula `{latex}` cannot be rendered ({type(error).__name__})"
        raise UserError(
            problem, "Check its braces; of environments, use only matrices.", file
        ) from None
    # The converter passes a command that it does not know through as text.
    if unknown := re.search(r">(\\[A-Za-z]+)<", markup):
        raise UserError(
            f"unknown command `{unknown[1]}` in `{latex}`", "Correct or replace it.", file
        )
    # Browsers put no space round a function's name unless it is an operator.
    return re.sub("<mi>(log|ln|exp|det)</mi>", r'<mo lspace=".17em" rspace=".17em">\1</mo>', markup)
