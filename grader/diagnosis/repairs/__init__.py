"""Put a repair into words. No text of the repair is ever shown: only the student's own is quoted.

comparing.py    finds the statement that a change edits, and the parts of it that differ
advice.py       says what is wrong with a statement, and what to do about it
  expressions.py  does the same for an expression
  own_words.py    quotes the student's code, and describes other code in terms of it
step_values.py  runs an example, to give an expression's value beside the right one
"""
