"""Where an assignment is on Canvas, and the token for that site."""

import os
import re
from dataclasses import dataclass

from grader.errors import UserError

TOKEN_REMEDY = (
    "Make one in Canvas, under Account > Settings > New Access Token, and put it in the "
    "environment variable CANVAS_TOKEN."
)
_LOOPBACK = re.compile(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?/")
_SITE = r"(?P<site>https?://(?:[a-z0-9.-]+|\[::1\])(?::\d{1,5})?)"
_ASSIGNMENT = r"(?:assignments/|gradebook/speed_grader\?(?:.*&)?assignment_id=)"
_URL = re.compile(
    rf"{_SITE}/courses/(?P<course>[\d~]+)/{_ASSIGNMENT}(?P<assignment>[\d~]+)(?:[/?#&].*)?"
)


@dataclass(frozen=True)
class Address:
    """One assignment of one course on one Canvas site."""

    # The scheme, host and port, such as https://canvas.example.edu.
    site: str
    course: str
    assignment: str

    @classmethod
    def from_url(cls, url: str) -> "Address":
        """Read the address that a browser shows on the assignment's page, or in SpeedGrader."""
        text = url.strip().lower()
        found = _URL.fullmatch(text if "://" in text else f"https://{text}")
        # Neither message repeats the text, which may be a token pasted in the wrong place.
        if not found:
            raise UserError(
                "that is not the address of an assignment in Canvas",
                "Open the assignment, and copy the browser's address: "
                "https://canvas.example.edu/courses/123/assignments/456",
            )
        address = cls(found["site"].removesuffix(":443"), found["course"], found["assignment"])
        if not address.may_connect_to(address.url):
            raise UserError("the token would travel unencrypted", "Begin the address with https.")
        return address

    @property
    def path(self) -> str:
        """The assignment's path, in the browser and in the API alike."""
        return f"courses/{self.course}/assignments/{self.assignment}"

    @property
    def url(self) -> str:
        """The address of the assignment's page."""
        return f"{self.site}/{self.path}"

    def is_own(self, url: str) -> bool:
        """Tell whether a URL is on this very site. With the slash, no parser can disagree."""
        return url.startswith(f"{self.site}/")

    def may_connect_to(self, url: str) -> bool:
        """Tell whether a URL is encrypted, or else it and the site are both on this machine."""
        is_local = _LOOPBACK.match(url) and _LOOPBACK.match(self.url)
        return url.startswith("https://") or bool(is_local)


@dataclass(frozen=True, repr=False)
class Token:
    """An access token. It has no `repr`, so a traceback that lists variables cannot show it."""

    secret: str

    @classmethod
    def from_environment(cls) -> "Token":
        """Read CANVAS_TOKEN, or raise UserError."""
        token = cls(os.environ.get("CANVAS_TOKEN", "").strip())
        if not token.secret:
            raise UserError("there is no Canvas token", TOKEN_REMEDY)
        # An HTTP library would reject such a header with an error that quotes it.
        if not re.fullmatch(r"[!-~]+", token.secret):
            raise UserError("CANVAS_TOKEN holds a space or an unusual character", TOKEN_REMEDY)
        return token
