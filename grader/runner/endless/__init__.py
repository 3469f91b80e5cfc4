"""Prove that a running loop can never end, so that its time limit need not be waited out.

A `while` loop that comes back to its first line with all that it can read unchanged will do so for
ever. `loops` finds the loops in the source, `state` takes down what one can read, and `watching`
follows the running code. Where anything is unknown there is no proof, and the time limit decides.
"""
