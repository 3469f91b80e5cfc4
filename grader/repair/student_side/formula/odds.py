"""Weigh the signs that a row holds a fault, or that an edit mends one.

Odds are logarithms, so the weights of signs add up. A doubt is minus the logarithm of a chance, so
the doubts of successive edits add up.
"""

from math import exp, log1p

# How much of each sign there is, by its name in weights.py.
Signs = dict[str, float]


def odds(weights: dict[str, float], signs: Signs) -> float:
    return weights[""] + sum(weights.get(name, 0) * it for name, it in signs.items() if it)


def doubt(odds: float) -> float:
    return log1p(exp(-odds))
