"""The ways in which a command, or its reading of one student's files, can fail."""

from pathlib import Path


class UserError(Exception):
    """Bad usage or configuration. The command prints it without a traceback and exits 2."""

    def __init__(
        self, problem: str, remedy: str = "", file: Path | str | None = None, place: str = ""
    ) -> None:
        self.problem = problem
        where = ", ".join(str(part) for part in (file, place) if part)
        lines = [f"{where}: {problem}" if where else problem, remedy]
        super().__init__("\n".join(filter(None, lines)))


class Refusal(Exception):
    """One student's work is ambiguous, damaged or past a limit. The student may see why."""


class GraderFault(Exception):
    """The machinery broke. This has its own status and never becomes a student's zero."""


class TooSlowForNow(GraderFault):
    """Code is within its limits so far, but others should be graded before it is waited for."""
