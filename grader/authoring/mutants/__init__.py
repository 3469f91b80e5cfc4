"""Wrong variants of the reference, which show `verify` the holes in an assignment's checks.

mutant.py        what a mutant is, and how a surviving one is told
equivalents.py   the file in which an author declares that a mutant is not wrong
making.py        all the mutants of a solution, from the five kinds below
  slips.py       an operator, a constant or a name is changed
  effects.py     an effect is dropped
  nesting.py     an answer is nested differently
  sharing.py     objects, calls or rows share their state
  aliasing.py    a copy is left out
subject.py       a function that is to be mutated, and what is known of it
ownership.py     whose object an expression stands for
trial.py         runs the checks on each mutant
"""
