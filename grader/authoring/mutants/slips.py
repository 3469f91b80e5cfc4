"""Mutants with one slip: an operator, a constant, an axis, a term or a name."""

import ast
import difflib
from collections.abc import Iterator

from grader.authoring.mutants.effects import statements_for_effect_only
from grader.authoring.mutants.mutant import Mutant
from grader.authoring.mutants.subject import Subject
from grader.source.edits import mutations

_ADVICE = "Add a check with an input on which these two lines lead to different answers."


def slips(subject: Subject) -> Iterator[Mutant]:
    """Yield a mutant for each of a function's `mutations` that reads differently."""
    function = subject.node
    original = ast.unparse(function)
    seen = {original}
    effects = statements_for_effect_only(subject)
    for number, edit in enumerate(mutations(function)):
        with edit.applied():
            mutated = ast.unparse(function)
        if mutated in seen:
            continue
        seen.add(mutated)
        # Authors' files of equivalents hold this text, so its form must not change.
        changes = list(difflib.unified_diff(original.splitlines(), mutated.splitlines(), n=0))[2:]
        before, after = (
            "; ".join(line[1:].strip() for line in changes if line[0] == sign) for sign in "-+"
        )
        is_effect = subject.statement_of(edit.old) in effects
        line = edit.old.lineno
        yield Mutant(subject.name, line, before, after, _ADVICE, number, is_in_an_effect=is_effect)
