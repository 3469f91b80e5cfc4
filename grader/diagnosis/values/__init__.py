"""Explain a wrong variable, table or figure, by comparing the student's run with the solution's.

How two values differ, in the data's own terms:

    differences.py    the ordered table of rules: start here
    pair.py           the two values in hand, and the words for them
    rows.py           which rows are missing, extra, repeated or out of order
    cells.py          how numbers or texts are related to the right ones
    figures.py        what the comparison of figures found, without the solution's numbers

Where the student's code goes wrong:

    explaining.py     chooses the questions, and stores their findings
    causes.py         the ordered table of rules for one question: start here
    question.py       one question's statements
    runs.py           watches a run of the student's code, or of the solution
    wrong_answer.py   what the two runs made of one question
    earlier.py        an answer that is wrong because of a line further up
    steps.py          the first step of a chain that departs from the solution
    repairing.py      tries small edits, until one puts the answer right
    search.py         the order in which they are tried
    borrowed.py       the edits that are taken from the solution
    advice.py         what is said of such an edit

A message holds the student's own code and values, names that they have been given, and words of
ours. It never holds a value, a size, a name or any code that only the solution has.
"""
