"""The search for a small repair of wrong code. diagnosis/repairs/ puts it into words.

The trusted half is in this folder:

    search.py           `find_repair` starts a search, scores its edits and proves its offers
    closeness.py        scores how near a wrong answer is to the right one
    right_solutions.py  what a search takes from the reference and the alternative solutions
      guides.py           irregular inputs, on which a wrong step is not right by chance
      varied_inputs.py    smaller and boundary inputs, which expose a repair that passes by luck
      samples.py          records the right answers to such inputs
    answer_traits.py    small questions about an answer, which diagnosis asks too

The half that makes the edits, and runs beside the student's code, is in student_side/.
"""
