"""Weigh the signs that a row holds a fault, or that an edit mends one.

Odds are logarithms, so the weights of signs add up: a weight of 1 makes a thing about three times
as likely. A doubt is minus the logarithm of a chance, so the doubts of successive edits add up.
"""

from math import exp, log1p

# How much of each sign there is, by its name in WEIGHTS. Most are either 0 or 1.
Signs = dict[str, float]

WEIGHTS = {
    # That a row holds a fault.
    "crashes": 1,
    "has right inputs": 1,
    "gives a right value": -1.5,
    "feeds a right value": -1,
    "is edited already": -3,
    # That an edit of that row mends it, as seen in a preview. Most edits mend nothing.
    "is an edit": -3.5,
    "tier": -0.75,
    "rivals": -0.75,
    "hit": 2.5,
    "puts a variable to use": 1.5,
    "changes the shape": -1.5,
    "shows no change": -1,
    # The same, as seen in a run.
    "answers are closer": 4,
    "right values gained": 1,
    "gains nothing": -2,
    "spoils an answer": -2,
}
# These foretell whether an edit will lead to right answers, so they say nothing once it has. Were
# they counted, an edit of the last line that only makes up for a fault would beat the true one.
_OF_GETTING_THERE = ("hit", "rivals", "shows no change", "answers are closer")


def odds(signs: Signs) -> float:
    """Return the log-odds that the signs give."""
    return sum(WEIGHTS[name] * amount for name, amount in signs.items())


def odds_as_repair(signs: Signs) -> float:
    """Return the log-odds by which to choose among edits that each complete a repair."""
    return odds({name: amount for name, amount in signs.items() if name not in _OF_GETTING_THERE})


def doubt(odds: float) -> float:
    """Return minus the logarithm of the chance that these log-odds stand for."""
    return log1p(exp(-odds))
