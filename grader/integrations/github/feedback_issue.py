"""Find, open and edit the issue that holds a student's feedback, without ever making a second."""

import time
from dataclasses import dataclass
from typing import Literal

from grader.integrations.github.api import Api, Issue
from grader.integrations.github.failures import Transient

_MAX_TRIES_TO_OPEN = 3
# GitHub works on a request for up to 10 seconds, and its list of issues may lag behind that.
_SECONDS_BETWEEN_LOOKS = (5, 10, 20)


@dataclass(frozen=True)
class FeedbackIssue:
    """The one issue that holds an assignment's feedback in a repository."""

    api: Api
    repository: str
    author: str
    assignment: str

    @property
    def title(self) -> str:
        return f"Feedback on {self.assignment}"

    @property
    def marker(self) -> str:
        return f"<!-- statgrade: {self.assignment} -->"

    def write(self, feedback: str) -> Literal["opened", "updated", "unchanged"]:
        body = f"{self.marker}\n\n{feedback}"
        if not (issue := self._find()):
            self._open(body)
            return "opened"
        if (issue.body or "").strip() == body.strip():
            return "unchanged"
        self.api.edit_issue(self.repository, issue, body)
        return "updated"

    def _find(self) -> Issue | None:
        """A student can type the marker too, so only the issues of staff count."""
        by_others = []
        for issue in self.api.issues(self.repository):
            login, body = issue.user.login if issue.user else "", issue.body or ""
            # A student can also edit the marker away. The title then tells.
            if login == self.author and (self.marker in body or issue.title == self.title):
                return issue
            if login and body.startswith(self.marker):
                by_others.append((issue, login))
        by_staff = (each for each, login in by_others if self.api.is_admin(self.repository, login))
        return next(by_staff, None)

    def _open(self, body: str) -> None:
        """A request whose answer is lost may have made the issue, so look before trying again."""
        for tries in range(1, _MAX_TRIES_TO_OPEN + 1):
            try:
                self.api.open_issue(self.repository, self.title, body)
                return
            except Transient as failure:
                if self._appears(failure.wait):
                    return
                if tries == _MAX_TRIES_TO_OPEN:
                    raise

    def _appears(self, least_wait: float) -> bool:
        time.sleep(least_wait)
        for seconds in _SECONDS_BETWEEN_LOOKS:
            time.sleep(seconds)
            if self._find():
                return True
        return False
