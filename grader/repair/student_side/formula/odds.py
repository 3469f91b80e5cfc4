"""Weigh the signs that a row holds a fault, or that an edit mends one.

Odds are logarithms, so the weights of signs add up. A doubt is minus the logarithm of a chance, so
the doubts of successive edits add up.
"""

from math import exp, log1p

# How much of each sign there is, by its name in weights.py.
Signs = dict[str, float]


def odds(weights: dict[str, float], signs: Signs) -> float:
    """Return the log-odds that the signs give. The weight named "" is the intercept."""
    weighted = (weights.get(name, 0) * amount for name, amount in signs.items() if amount)
    return weights[""] + sum(weighted)


def doubt(odds: float) -> float:
    """Return minus the logarithm of the chance that these log-odds stand for."""
    return log1p(exp(-odds))
