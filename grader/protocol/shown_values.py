"""Read what a notebook's test shows, in the same way in both runs."""

import re

# NumPy 2 wraps its scalars in their types, which a test that was written under NumPy 1 lacks.
_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")


def without_numpy_types(text: str) -> str:
    """Return shown text with each NumPy scalar written as the plain value that it holds."""
    return _SCALAR.sub(lambda found: found[1] or found[2], text)


def number_shown_by(value: object) -> float | None:
    """Return the number that a cell shows if it ends in this value, or None if it shows none."""
    try:
        return float(without_numpy_types(repr(value)))
    except ValueError:
        return None
