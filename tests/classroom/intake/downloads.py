"""Synthetic downloads, in the shapes that the course sites give them."""

import io
import json
import zipfile
from dataclasses import dataclass

from grader.classroom.intake.receive import receive
from grader.errors import Refusal
from grader.model.course import Course
from grader.paths import BUNDLED

LDA = Course(BUNDLED).assignment("lda")
STUB = 'def class_priors(y):\n    """Return the priors."""\n    raise NotImplementedError\n'


def code(tag):
    """An answer that can be told from the others."""
    return f"def class_priors(y):\n    return {tag!r}\n"


def notebook(*cells, **outputs):
    """A cell is its code, or a dict."""
    cells = [
        {"cell_type": "code", "source": cell.splitlines(True), **outputs}
        if isinstance(cell, str)
        else cell
        for cell in cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(path, content):
    """Text or bytes make a file. A dict makes a folder, or a zip if the path ends so."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, dict):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    elif path.suffix == ".zip":
        path.write_bytes(zipped(content))
    else:
        path.mkdir(exist_ok=True)
        for name, inner in content.items():
            write(path / name, inner)
    return path


@dataclass
class Taken:
    """An intake with everything read: each student is in `work`, `refused` or `missing`."""

    platform: str
    problems: dict
    submissions: dict
    work: dict
    refused: dict
    missing: list

    @property
    def modules(self):
        return {
            who: work.files["lda.py"].decode(errors="replace") for who, work in self.work.items()
        }


def take(path, roster=None, assignment=LDA, ignore=(), group_work=False):
    with receive(path, assignment, roster, ignore, group_work=group_work) as intake:
        taken = Taken(intake.platform, {}, {}, {}, {}, [])
        for problem in intake.problems:
            said = taken.problems.get(problem.subject, "")
            taken.problems[problem.subject] = said + problem.message
        for submission in intake.submissions:
            student = submission.identity.student
            assert student not in taken.submissions
            taken.submissions[student] = submission
            if submission.refusal:
                taken.refused[student] = submission.refusal
            elif not submission.read:
                taken.missing.append(student)
            else:
                try:
                    taken.work[student] = submission.read()
                except Refusal as refusal:
                    taken.refused[student] = str(refusal)
    return taken


CANVAS_GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (76),LDA (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"One, Student",4501,007,s001,Section A,4.00,,80.00
"Two, Stüdent",4502,008,s002,Section A,,,
"Three, Student",4503,009,s003,Section B,,12.00,
"Student, Test",4599,,f00d,Section A,,,
"""

MOODLE_WORKSHEET = """\ufeff\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 31","Student One",s001@example.edu,"Submitted for grading",,100.00,Yes,\
"Monday, 5 January 2026, 1:05 PM",-,
"Participant 32","Stüdent Two",s002@example.edu,"Submitted for grading",,100.00,Yes,\
"Tuesday, 6 January 2026, 12:30 AM",-,"Keep ""this"", please"
"Participant 33","Student Three",s003@example.edu,"No submission",,100.00,Yes,-,-,
"""

GERMAN_WORKSHEET = """\ufeff\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)"
Teilnehmer/in31,"Student One",s001@example.edu,Abgegeben,,"10,00",Ja,"5. Januar 2026, 13:05",-
Teilnehmer/in32,"Stüdent Two",s002@example.edu,Abgegeben,,"10,00",Ja,"6. Januar 2026, 00:30",-
Teilnehmer/in33,"Student Three",s003@example.edu,"Keine Abgabe",,"10,00",Ja,-,-
"""

ROSTER = """\
id,username,name,email
007,s001,Student One,s001@example.edu
008,s002,Stüdent Two,s002@example.edu
009,s003,Student Three,s003@example.edu
"""


def canvas(one, two):
    return {"onestudent_4501_90001_lda-1.py": one, "twostüdent_LATE_4502_90002_my work.py": two}


def moodle(one, two):
    return {
        "Student One_31_assignsubmission_file/lda.py": one,
        "Stüdent Two_32_assignsubmission_file/hw.zip": zipped({"hw/lda.py": two}),
    }


def blackboard(one, two):
    return {
        "HW_1_s001_attempt_2026-01-04-09-00-00_lda.py": STUB,
        "HW_1_s001_attempt_2026-01-05-13-05-00_lda.py": one,
        "HW_1_s001_attempt_2026-01-05-13-05-00.txt": "Name: Student One (s001)\nAssignment: HW_1\n",
        "HW_1_s002_attempt_2026-01-06-00-30-00_lda.py": two,
        "HW_1_s002_attempt_2026-01-06-00-30-00.txt": "Name: Stüdent Two (s002)\nAssignment: HW_1\n",
    }


def brightspace(one, two):
    return {
        "index.html": "<html></html>",
        "501-88 - Student One - Jan 5, 2026 1005 AM/lda.py": STUB,
        "501-88 - Student One - Jan 5, 2026 105 PM/lda.py": one,
        "502-88 - Stüdent Two - Jan 6, 2026 1230 AM/lda.py": two,
    }


def gradescope(one, two):
    return {
        "assignment_9_export/submission_11/lda.py": one,
        "assignment_9_export/submission_12/lda.py": two,
        "assignment_9_export/submission_metadata.yml": """---
submission_11:
  :submitters:
  - :name: Student One
    :sid: '007'
    :email: s001@example.edu
  :created_at: 2026-01-05 13:05:00.746365000 Z
  :score: 0.0
submission_12:
  :submitters:
  - :name: Stüdent Two
    :sid:
    :email: s002@example.edu
  :created_at: !ruby/object:Time 2026-01-06 00:30:00.000000000 -08:00
  :history: []
""",
    }


def clones(one, two):
    return {
        "stats-lda-s001/lda.py": one,
        "stats-lda-s001/.git/HEAD": "ref: refs/heads/main\n",
        "stats-lda-s001/result.json": '{"score": 100}',
        "stats-lda-s002/lda.py": two,
        "stats-lda-s002/check.py": "",
        "scores.csv": "username,score\ns001,100\n",
    }


def folder(one, two):
    return {"s001/lda.py": one, "s002.py": two}
