"""Requests to GitHub's REST API, with its rules on redirects and rate limits."""

import logging
import threading
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urljoin

from grader.errors import UserError
from grader.integrations.github.access import TOKEN_REMEDY, Access
from grader.integrations.github.failures import Absent, Transient, Unreachable

try:
    import requests
    from urllib3.util import parse_url
except ImportError:
    raise UserError(
        "talking to GitHub takes the package `requests`",
        "Install statgrade's `github` extra, or: python -m pip install requests",
    ) from None

# The version of the API that this code is written for. Enterprise servers have it too.
_API_VERSION = "2022-11-28"
_TIMEOUT_SECONDS = 30
_MAX_REDIRECTS = 5
_MAX_RATE_LIMIT_WAITS = 5
# GitHub's longest limit lasts an hour.
_MAX_WAIT_SECONDS = 3700
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GitHubResponse:
    """The decoded JSON of one response, and the address of its next page, if any."""

    content: object
    next_page: str | None


class GitHubConnection:
    """A connection to GitHub's API, which threads may share.

    Requests go one at a time, so a rate limit pauses them all.
    """

    def __init__(self, access: Access, seconds_between_writes: float) -> None:
        self._access = access
        self._seconds_between_writes = seconds_between_writes
        self._next_write = 0.0
        self._gave_up = False
        self._turn = threading.Lock()
        self._session = requests.Session()
        self._session.headers["Accept"] = "application/vnd.github+json"
        self._session.headers["X-GitHub-Api-Version"] = _API_VERSION
        self._session.headers["User-Agent"] = "statgrade"
        # As a plain header, the token would give way to a password in ~/.netrc.
        self._session.auth = self._authorise

    def close(self) -> None:
        self._session.close()

    def request(
        self, verb: str, address: str, body: dict[str, str] | None = None
    ) -> GitHubResponse:
        """Return a 2xx answer, or raise. Only what GitHub turned away is sent again here."""
        url = self._access.api + address if address.startswith("/") else address
        with self._turn:
            if verb != "GET":
                time.sleep(max(0, self._next_write - time.monotonic()))
            try:
                return _answer(self._follow_redirects(verb, url, body))
            except (requests.RequestException, ValueError) as error:
                raise Transient(f"GitHub gave no usable answer ({type(error).__name__})") from None
            finally:
                if verb != "GET":
                    self._next_write = time.monotonic() + self._seconds_between_writes

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Add the token, unless a redirect or a page's link has led away from the API's host."""
        if _origin(request.url or "") != _origin(self._access.api):
            raise Unreachable("GitHub pointed to another host, where the token must not go")
        request.headers["Authorization"] = f"Bearer {self._access.token}"
        return request

    def _follow_redirects(
        self, verb: str, url: str, body: dict[str, str] | None
    ) -> requests.Response:
        # Left to itself, requests turns a write into a GET at a 301 or 302, and that succeeds.
        for _ in range(_MAX_REDIRECTS + 1):
            response = self._wait_out_limits(verb, url, body)
            if not response.is_redirect:
                return response
            if response.status_code == 303 and verb != "GET":
                raise Transient("GitHub answered 303, which does not say what it did")
            url = urljoin(url, response.headers["Location"])
        raise Unreachable("GitHub's redirects do not end")

    def _wait_out_limits(
        self, verb: str, url: str, body: dict[str, str] | None
    ) -> requests.Response:
        waits = 0
        # Once it is set, nobody asks again: GitHub may ban a client that ignores a limit.
        while not self._gave_up:
            response = self._session.request(
                verb, url, json=body, allow_redirects=False, timeout=_TIMEOUT_SECONDS
            )
            if not _is_rate_limit(response):
                return response
            # GitHub asks for a minute where it names no time, and for longer at each repeat.
            stated = _stated_wait(response)
            seconds = max(stated, 4**waits) if stated else 60 * 2**waits
            if waits == _MAX_RATE_LIMIT_WAITS or seconds > _MAX_WAIT_SECONDS:
                self._gave_up = True
            else:
                _log.warning("Waiting %d seconds for GitHub's rate limit.", seconds)
                time.sleep(seconds)
                waits += 1
        raise Unreachable("GitHub's rate limit did not lift")


def _origin(url: str) -> tuple[str | None, str | None, int | None]:
    parts = parse_url(url)
    return parts.scheme, parts.host, parts.port or (443 if parts.scheme == "https" else 80)


def _is_rate_limit(response: requests.Response) -> bool:
    """A 403 is also how GitHub refuses a token that lacks a permission."""
    return response.status_code == 429 or (
        response.status_code == 403
        and bool(_stated_wait(response) or "rate limit" in response.text.lower())
    )


def _stated_wait(response: requests.Response) -> int:
    """The seconds that the headers ask for, or 0 if they name none."""
    headers, seconds = response.headers, 0
    if (after := headers.get("retry-after", "")).isdecimal():
        seconds = max(1, int(after))
    # Every answer names a reset, but it matters only once the hour's requests are used up.
    reset = headers.get("x-ratelimit-reset", "")
    if reset.isdecimal() and headers.get("x-ratelimit-remaining", "0") == "0":
        # By GitHub's clock, since ours may be wrong.
        date = parsedate_tz(headers.get("date", ""))
        now = mktime_tz(date) if date else int(time.time())
        seconds = max(seconds, int(reset) - now + 1, 1)
    return seconds


def _answer(response: requests.Response) -> GitHubResponse:
    status = response.status_code
    if 200 <= status < 300:
        return GitHubResponse(response.json(), response.links.get("next", {}).get("url"))
    if status == 401:
        raise UserError("GitHub rejects the token. Has it expired?", TOKEN_REMEDY)
    if status == 404:
        raise Absent("there is no such repository, or the token cannot see it")
    message = f"GitHub answered {status} {_explanation(response)}"
    if status >= 500 or status == 408:
        raise Transient(message, min(_stated_wait(response), _MAX_WAIT_SECONDS))
    raise Unreachable(message)


def _explanation(response: requests.Response) -> str:
    try:
        return str(response.json()["message"])
    except (ValueError, LookupError, TypeError):  # a gateway's page, not the API's JSON
        return str(response.reason)
