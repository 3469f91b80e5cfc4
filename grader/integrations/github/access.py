"""Where GitHub is, and the token that goes there."""

import os
import re
from dataclasses import dataclass, field

from grader.errors import UserError

TOKEN_REMEDY = (
    "Put a token in GH_TOKEN. The workflow takes it from the secret STATGRADE_FETCH_TOKEN "
    "or STATGRADE_PUBLISH_TOKEN."
)


@dataclass(frozen=True)
class Access:
    server: str
    api: str
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Access":
        token = os.environ.get("GH_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise UserError("there is no GitHub token", TOKEN_REMEDY)
        server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/")
        api = os.environ.get("GITHUB_API_URL", "").rstrip("/")
        if bool(server) != bool(api):
            # The other's default would send this server's token to github.com.
            raise UserError(
                "only one of GITHUB_SERVER_URL and GITHUB_API_URL is set",
                "Set neither, or for GitHub Enterprise Server both: "
                "https://HOST and https://HOST/api/v3.",
            )
        return cls(server or "https://github.com", api or "https://api.github.com", token)
