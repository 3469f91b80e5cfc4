"""Requests through canvasapi, with what it lacks: timeouts, retries and a guarded token."""

import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.cookiejar import DefaultCookiePolicy
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.errors import UserError
from grader.integrations.canvas.address import TOKEN_REMEDY, Address, Token

try:
    import requests
    from canvasapi.paginated_list import PaginatedList
    from canvasapi.requester import Requester
    from canvasapi.upload import Uploader
    from canvasapi.util import combine_kwargs
    from requests.adapters import HTTPAdapter
except ImportError:
    raise UserError(
        "talking to Canvas takes the package `canvasapi`",
        "Install statgrade's `canvas` extra, or: python -m pip install canvasapi",
    ) from None

T = TypeVar("T")
Item = TypeVar("Item")

# Canvas charges each open request against the token's quota, so many more would be throttled.
CONNECTIONS = 6
SECONDS_BETWEEN_TRIES = (1, 2, 4, 8, 16, 32)
# To connect, and then to wait for each part of the answer.
_TIMEOUT_SECONDS = (10, 90)


class CanvasFailure(Exception):
    """A request did not succeed. Its text is fit for the instructor."""


class NotFound(CanvasFailure):
    """There is nothing at that address, as far as the token can see."""


class TransientFailure(CanvasFailure):
    """Throttling, a server error or a lost answer. The request may have taken effect."""


class Unanswered(TransientFailure):
    """Canvas may still be at work on the request, which can therefore take effect later."""


class _GuardedAdapter(HTTPAdapter):
    """Sends every request, also each step of a redirect, and so alone needs to know the token."""

    def __init__(self, address: Address, token: Token) -> None:
        super().__init__()
        self._address = address
        self._token = token

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        """Add the token if the request is for its own site, and raise unless it succeeds."""
        url = request.url or ""
        if not self._address.may_connect_to(url):
            raise CanvasFailure("Canvas pointed to an address that is not https")
        is_own = self._address.is_own(url)
        request.headers.pop("Authorization", None)
        if is_own:
            request.headers["Authorization"] = f"Bearer {self._token.secret}"
        options["timeout"] = _TIMEOUT_SECONDS
        try:
            response = super().send(request, **options)
        finally:
            # Responses and exceptions keep their request.
            request.headers.pop("Authorization", None)
        if response.status_code >= 400:
            raise _failure(response, is_own)
        if url.startswith(f"{self._address.site}/api/"):
            self._require_no_detour(response)
        elif response.status_code == 201 and "Location" in response.headers:
            # File storage ends an upload with either status, and canvasapi follows only this one.
            response.status_code = 303
        return response

    def _require_no_detour(self, response: requests.Response) -> None:
        # A write that is redirected turns into a GET, and would seem to succeed.
        if response.is_redirect:
            raise CanvasFailure("the site redirects its API: use the address that it leads to")
        next_page = response.links.get("next")
        if next_page and not next_page["url"].startswith(f"{self._address.site}/api/v1/"):
            raise CanvasFailure("Canvas put the next page of a list on another host")


def _failure(response: requests.Response, is_own: bool) -> Exception:
    """Return the exception for an error's status. The body is never quoted: it may echo headers."""
    status, text = response.status_code, response.text
    answered = f"{'Canvas' if is_own else 'its file storage'} answered {status}"
    if status == 429 or (status == 403 and "Rate Limit Exceeded" in text):
        return TransientFailure("Canvas's rate limit did not lift")
    if status == 504:
        return Unanswered(answered)
    if status >= 500 or status == 408:
        return TransientFailure(answered)
    if status == 404:
        return NotFound(f"{answered}: it is not there, or this token cannot see it")
    # Without this header, a 401 means that the user is known and lacks a permission.
    if is_own and status == 401 and "WWW-Authenticate" in response.headers:
        return UserError("Canvas rejects the token. Has it expired?", TOKEN_REMEDY)
    if is_own and status in (401, 403):
        return CanvasFailure(
            f"{answered}: you lack the permission, or the grading period is closed"
        )
    return CanvasFailure(answered)


@contextmanager
def _plain_failures() -> Iterator[None]:
    """Reword the libraries' errors, whose text may quote the signed address of a file."""
    try:
        yield
    except requests.exceptions.SSLError:
        raise CanvasFailure("the site's certificate could not be verified") from None
    except msgspec.ValidationError as error:
        raise CanvasFailure(f"Canvas's answer has an unexpected form ({error})") from None
    except (requests.RequestException, ValueError) as error:
        raise Unanswered(f"Canvas gave no usable answer ({type(error).__name__})") from None


class Connection:
    """A connection to one Canvas site, which threads may share. Each method tries only once."""

    def __init__(self, address: Address, token: Token) -> None:
        self._session = requests.Session()
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        adapter = _GuardedAdapter(address, token)
        for scheme in ("https://", "http://"):
            self._session.mount(scheme, adapter)
        # canvasapi logs the end of its token, so it is given none. It has no setting for a session.
        self._requester = Requester(address.site, "")
        self._requester._session = self._session
        self._pool = ThreadPoolExecutor(CONNECTIONS)
        self._closed = threading.Event()
        self._seems_down = False

    def close(self) -> None:
        """Let the requests that are under way end, and start no more."""
        self._closed.set()
        self._pool.shutdown(cancel_futures=True)
        self._session.close()

    def map(self, action: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Do an action for several items at once, and yield the results in order."""
        return self._pool.map(action, items)

    def with_retries(self, action: Callable[[], T]) -> T:
        """Repeat an action after each transient failure. Doing it twice must be harmless.

        Once an action has used up its tries, the others get one each until something succeeds.
        Otherwise an outage would cost a minute for every student.
        """
        waits = iter(SECONDS_BETWEEN_TRIES)
        while True:
            try:
                result = action()
            except TransientFailure:
                seconds = next(waits, None)
                if seconds is None or self._seems_down or self._closed.wait(seconds):
                    self._seems_down = True
                    raise
            else:
                self._seems_down = False
                return result

    def request(self, verb: str, path: str, kind: type[T], **parameters: object) -> T:
        """Send a request to the API, and return its answer as a `kind`."""
        with _plain_failures():
            response = self._requester.request(verb, path, _kwargs=combine_kwargs(**parameters))
            return msgspec.json.decode(response.content, type=kind)

    def get_list(self, path: str, kind: type[T], **parameters: object) -> list[T]:
        """Return every page of a list, with each item as a `kind`."""

        def convert(_requester: object, item: object) -> T:
            return msgspec.convert(item, kind)

        arguments = combine_kwargs(**parameters)
        with _plain_failures():
            return list(PaginatedList(convert, self._requester, "GET", path, _kwargs=arguments))

    def download(self, url: str, size: int) -> bytes:
        """Return a file whose size is known. Anything else, such as a login page, is a failure."""
        content = bytearray()
        with _plain_failures(), self._session.get(url, stream=True) as response:
            for chunk in response.iter_content(2**16):
                content += chunk
                if len(content) > size:
                    break
        if len(content) != size:
            raise TransientFailure("the download does not have the size that Canvas gave")
        return bytes(content)

    def upload(self, path: str, name: str, content: bytes) -> int:
        """Take a file through the three steps of an upload, and return its id."""
        with _plain_failures(), tempfile.TemporaryDirectory() as folder:
            file = Path(folder, name)
            file.write_bytes(content)
            _, answer = Uploader(self._requester, path, file).start()
            return msgspec.convert(answer.get("id"), int)
