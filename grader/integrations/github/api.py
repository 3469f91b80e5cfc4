"""The few calls that statgrade makes to GitHub's REST API."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Annotated, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Meta, Struct

from grader.integrations.github.access import Access
from grader.integrations.github.connection import GitHubConnection, GitHubResponse
from grader.integrations.github.failures import Absent, Unreachable, with_retries

T = TypeVar("T")


class Repository(Struct):
    private: bool
    default_branch: str
    # Its name now, which after a rename or a transfer is not the one that was asked for.
    full_name: str = ""
    # An "internal" repository is `private`, and yet everyone in the enterprise can read it.
    visibility: str = ""
    template_repository: object = None


class Push(Struct):
    """Anything that moved a branch, merges included. The time is GitHub's own."""

    after: Annotated[str, Meta(pattern="^[0-9a-f]{40,64}$")]
    timestamp: Annotated[datetime, Meta(tz=True)]
    # Either commit is all zeros where the branch did not exist.
    before: Annotated[str, Meta(pattern="^[0-9a-f]{40,64}$")] = "0" * 40
    activity_type: str = "push"


class User(Struct):
    login: str


class Issue(Struct):
    number: int
    title: str = ""
    body: str | None = None
    user: User | None = None
    pull_request: object = None


class _Role(Struct):
    permission: str


@contextmanager
def connect(access: Access, seconds_between_writes: float = 1) -> Iterator["Api"]:
    with closing(GitHubConnection(access, seconds_between_writes)) as connection:
        yield Api(connection)


def _read(answer: GitHubResponse, shape: type[T]) -> T:
    try:
        return msgspec.convert(answer.content, shape)
    except msgspec.ValidationError as error:
        raise Unreachable(f"GitHub's answer has an unknown form ({error})") from None


@dataclass(frozen=True)
class Api:
    _connection: GitHubConnection

    def login(self) -> str:
        return _read(self._call("GET", "/user"), User).login

    def repository(self, name: str) -> Repository:
        return _read(self._call("GET", f"/repos/{name}"), Repository)

    def is_admin(self, name: str, login: str) -> bool:
        try:
            answer = self._call("GET", f"/repos/{name}/collaborators/{quote(login)}/permission")
        except Absent:  # the account is gone
            return False
        return _read(answer, _Role).permission == "admin"

    def pushes(self, name: str, branch: str) -> Iterator[Push]:
        """The branch's pushes, newest first."""
        path = f"/repos/{name}/activity"
        return self._pages(path, list[Push], ref=f"refs/heads/{branch}", direction="desc")

    def issues(self, name: str) -> Iterator[Issue]:
        """The repository's issues, open or closed, oldest first."""
        listed = self._pages(f"/repos/{name}/issues", list[Issue], state="all", direction="asc")
        return (issue for issue in listed if issue.pull_request is None)

    def open_issue(self, name: str, title: str, body: str) -> Issue:
        """Try once to open an issue. After a `Transient` failure, it may exist all the same."""
        content = {"title": title, "body": body}
        return _read(self._connection.request("POST", f"/repos/{name}/issues", content), Issue)

    def edit_issue(self, name: str, issue: Issue, body: str) -> Issue:
        path = f"/repos/{name}/issues/{issue.number}"
        return _read(self._call("PATCH", path, {"body": body}), Issue)

    def _pages(self, path: str, shape: type[list[T]], **query: str) -> Iterator[T]:
        address: str | None = f"{path}?{urlencode(query | {'per_page': '100'})}"
        while address:
            answer = self._call("GET", address)
            yield from _read(answer, shape)
            address = answer.next_page

    def _call(self, verb: str, address: str, body: dict[str, str] | None = None) -> GitHubResponse:
        return with_retries(partial(self._connection.request, verb, address, body))
