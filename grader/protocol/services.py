"""Functions of the runner's own, which the trusted side calls as it calls a student's.

No student's function can have one of the names in angle brackets.
"""

# Set a notebook's names as they stood where a question ends.
TURN_TO = "<turn to>"
# Run a notebook again, with some wrong answers put right.
RUN_AGAIN = "<run again>"
# Give the values of some of a notebook's names, pickled for another student process.
VALUES = "<values>"
# Give the figures that a question of a notebook drew.
PICTURES = "<pictures>"
# Run the main module, and note the values on the way to some questions' answers.
WATCH = "<watch>"
# Run another version of such a question's statements.
TRY = "<try>"
# Call the function that the first argument names, and list what it yields.
ITEMS = "<items>"
# Call the `Class.method` that the first argument names, on an object with the given attributes.
METHOD = "<method>"
# Run some lines among a copy of a module's names, and give the value of the last.
RUN = "<run>"
# Call a function of the given source, and note the numbers that it computes on the way.
NUMBERS = "<numbers>"
# Note a value and give it back. An edit calls this, so its name is one that Python can spell.
NOTE = "__noted__"
# Give the values that have been noted, each encoded, and forget them.
NOTES = "<notes>"
