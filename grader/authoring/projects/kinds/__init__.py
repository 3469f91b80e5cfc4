"""Turn tests that are not for pytest or unittest into ordinary pytest files.

`finding.py` tells the kinds apart. Each has a writer: `doctests.py`, `classroom.py`,
`check50_checks.py`, `ok_tests.py`, `scripts.py` and `printing_tests.py`. What they write starts
with a copy of a module of `helpers`.
"""

from grader.authoring.projects.kinds.finding import written_tests
from grader.authoring.projects.kinds.ok_tests import student_files_of_ok
from grader.authoring.projects.kinds.written import WrittenTests

__all__ = ["WrittenTests", "student_files_of_ok", "written_tests"]
