"""The search for a repair of a numeric function. Begin with `exploring.py`.

It compares the function's intermediate values with those of right solutions. Its terms:

- A *row* is one statement of the function, and a *part* is an expression within a row.
- A *right value* is one that some right solution also computes, on the same examples.
- A *snapshot* is a copy of the variables as a row found them during a run.
- A *preview* evaluates an edited row on snapshots. It is a *hit* if it gives a new right value.
- A *sign* is a named piece of evidence about a row or an edit. Weighted signs add up to *odds*.
- The *focus* is the few wrong examples on which edits are tried first.
"""
