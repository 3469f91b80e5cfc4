"""The few calls that statgrade makes to GitHub's REST API."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from grader.errors import UserError

T = TypeVar("T")

_TOKEN_REMEDY = (
    "Put a token in GH_TOKEN. The workflow takes it from the secret STATGRADE_FETCH_TOKEN "
    "or STATGRADE_PUBLISH_TOKEN."
)


class Unreachable(Exception):
    """One repository cannot be read or written now. The others may well be."""


class Absent(Unreachable):
    """There is nothing there, as far as the token can see."""


class Repository(Struct):
    private: bool
    default_branch: str


class Push(Struct):
    """Anything that moved a branch, merges included. The time is GitHub's own."""

    after: Annotated[str, Meta(pattern="^[0-9a-f]{40,64}$")]
    timestamp: Annotated[datetime, Meta(tz=True)]


class Issue(Struct):
    number: int
    body: str | None = None
    pull_request: object = None


class _User(Struct):
    login: str


@dataclass(frozen=True)
class Access:
    server: str
    api: str
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Access":
        token = os.environ.get("GH_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise UserError("there is no GitHub token", _TOKEN_REMEDY)
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        api = os.environ.get("GITHUB_API_URL", "https://api.github.com")
        return cls(server.rstrip("/"), api.rstrip("/"), token)


@contextmanager
def connect(access: Access, seconds_between_writes: float = 1) -> Iterator["Api"]:
    """A connection for one thread. It waits for as long as a rate limit tells it to."""
    try:
        from github import Auth, Github, GithubRetry
    except ImportError:
        remedy = "Install statgrade's `github` extra, or: python -m pip install PyGithub"
        raise UserError("talking to GitHub takes PyGithub", remedy) from None
    client = Github(
        auth=Auth.Token(access.token),
        base_url=access.api,
        # Only what GitHub turned away is sent again: a lost answer may have made an issue.
        retry=GithubRetry(total=5, read=0, status_forcelist=[429], backoff_factor=0.1),
        seconds_between_requests=None,
        seconds_between_writes=seconds_between_writes,
    )
    with closing(client):
        yield Api(client.requester)


def _read(answer: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(answer, shape)
    except msgspec.ValidationError as error:
        raise Unreachable(f"GitHub's answer has an unknown form ({error})") from None


@dataclass(frozen=True)
class Api:
    _requester: Any

    def login(self) -> str:
        return _read(self._call("GET", "/user")[1], _User).login

    def repository(self, name: str) -> Repository:
        return _read(self._call("GET", f"/repos/{name}")[1], Repository)

    def pushes(self, name: str, branch: str) -> Iterator[Push]:
        """The newest first."""
        path = f"/repos/{name}/activity"
        return self._pages(path, Push, ref=f"refs/heads/{branch}", direction="desc")

    def issues(self, name: str, creator: str) -> Iterator[Issue]:
        listed = self._pages(f"/repos/{name}/issues", Issue, creator=creator, state="all")
        return (issue for issue in listed if issue.pull_request is None)

    def open_issue(self, name: str, title: str, body: str) -> None:
        self._call("POST", f"/repos/{name}/issues", input={"title": title, "body": body})

    def edit_issue(self, name: str, issue: Issue, body: str) -> None:
        self._call("PATCH", f"/repos/{name}/issues/{issue.number}", input={"body": body})

    def _pages(self, path: str, shape: type[T], **query: str) -> Iterator[T]:
        headers, page = self._call("GET", path, parameters=query | {"per_page": "100"})
        while True:
            yield from (_read(item, shape) for item in page)
            if not (following := re.search(r'<([^>]+)>; rel="next"', headers.get("link", ""))):
                return
            headers, page = self._call("GET", following[1])

    def _call(self, verb: str, path: str, **options: Any) -> Any:
        from github import GithubException

        try:
            return self._requester.requestJsonAndCheck(verb, path, **options)
        except GithubException as error:
            if error.status == 401:
                raise UserError(
                    "GitHub rejects the token. Has it expired?", _TOKEN_REMEDY
                ) from None
            if error.status == 404:
                raise Absent("there is no such repository, or the token cannot see it") from None
            said = error.data.get("message", "") if isinstance(error.data, dict) else ""
            raise Unreachable(f"GitHub answered {error.status} {said}".strip()) from None
        except OSError as error:
            raise Unreachable(f"GitHub did not answer ({type(error).__name__})") from None
