"""A stand-in for GitHub on loopback: bare repositories over HTTP, and a little of the REST API.

It is as awkward as the service: it pages, redirects, limits, fails and hangs up.
"""

import base64
import json
import math
import re
import subprocess
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.integrations.github.course import clean_environment, run, write

FETCH, PUBLISH, OWN = "token-for-contents", "token-for-issues", "token-of-the-run"
INSTRUCTOR = "instructor"
# Far fewer than were asked for, so that a client which reads only one page is caught.
PAGE = 2
NO_COMMIT = "0" * 40
# In place of a status: hang up before the answer, or half-way through it.
DROPPED, CUT_SHORT = "dropped", "cut short"


@dataclass(frozen=True)
class Trouble:
    """An answer in place of the true one. Its body is a gateway's page, and not JSON."""

    status: int | str
    headers: dict = field(default_factory=dict)
    # Whether the request is carried out all the same.
    acts: bool = False


def outage(status=502):
    """More failures than any client should sit through."""
    return [Trouble(status)] * 100


@dataclass
class Limit:
    """A rate limit. It begins at the first request that matches, and then stops every API call."""

    pattern: str
    status: int
    # "primary", "reset only", "retry-after", or "secondary", which names no time.
    kind: str
    seconds: int
    ends: int | None = None
    refused: int = 0

    def answer(self, now):
        self.refused += 1
        headers = {
            "primary": {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(self.ends)},
            "reset only": {"x-ratelimit-remaining": None, "x-ratelimit-reset": str(self.ends)},
            "retry-after": {"retry-after": str(math.ceil(self.ends - now))},
            "secondary": {},
        }[self.kind]
        message = "A secondary rate limit was hit" if self.kind == "secondary" else "Slow down"
        return self.status, {"message": message}, headers


def git(folder, *arguments, **variables):
    who = ("-c", "user.name=Synthetic", "-c", "user.email=synthetic@example.invalid")
    return run("git", *who, *arguments, cwd=folder, **variables).strip()


class StandIn(ThreadingHTTPServer):
    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = root
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.variables = {"GITHUB_SERVER_URL": self.url, "GITHUB_API_URL": f"{self.url}/api"}
        self.activity = defaultdict(list)
        self.issues = defaultdict(list)
        self.visibility = defaultdict(lambda: "private")
        self.from_template = set()
        # The new name by the old.
        self.renamed = {}
        self.login = INSTRUCTOR
        self.admins = {INSTRUCTOR}
        self.requests = []
        # By a pattern for "VERB path?query": the answers to give first.
        self.troubles = {}
        self.limit = None
        # The seconds for which a new issue is left out of the list.
        self.lag = 0
        self.waits = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def wait(self, seconds):
        self.waits.append(seconds)

    def now(self):
        """Waiting moves this clock on. It is two hours behind the client's, to begin with."""
        return time.time() - 7200 + sum(self.waits)

    def bare(self, name):
        return self.root / "bare" / f"{name}.git"

    def checkout(self, name):
        return self.root / "work" / name

    def create(self, name):
        run("git", "init", "--quiet", "--bare", "--template=", "-b", "main", self.bare(name))
        run("git", "init", "--quiet", "--template=", "-b", "main", self.checkout(name))

    def push(self, name, files, at=None, **variables):
        """Commit and push. Without `at`, the stand-in keeps no record of the push."""
        if not self.bare(name).exists():
            self.create(name)
        folder = self.checkout(name)
        write(folder, files)
        before = self.head(name) if (self.bare(name) / "refs/heads/main").exists() else NO_COMMIT
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--allow-empty", "-m", "Work", **variables)
        git(folder, "push", "--quiet", "--force", self.bare(name), "main")
        commit = self.head(name)
        if at:
            kind = "branch_creation" if before == NO_COMMIT else "push"
            entry = {"before": before, "after": commit, "timestamp": at, "activity_type": kind}
            self.activity[name].insert(0, entry)
        return commit

    def generate(self, name, files, at=None):
        """Make a repository from a template: it starts with one commit."""
        self.from_template.add(name)
        return self.push(name, files, at)

    def rename(self, old, new):
        self.bare(old).rename(self.bare(new))
        for table in (self.activity, self.issues):
            table[new] = table.pop(old, [])
        self.renamed[old] = new

    def add_issue(self, name, login, **content):
        issues = self.issues[name]
        issues.append({"number": len(issues) + 1, "user": {"login": login}} | content)
        return issues[-1]

    def head(self, name):
        return (self.bare(name) / "refs/heads/main").read_text().strip()

    def writes(self):
        return [each for each in self.requests if re.match("(POST|PATCH) /api", each)]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.now())

    def serve(self):
        hub, address = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hub.requests.append(f"{self.command} {address.path}")
        request = f"{self.command} {self.path}"
        if (limit := hub.limit) and address.path.startswith("/api/"):
            if limit.ends is None and re.search(limit.pattern, request):
                limit.ends = int(hub.now()) + limit.seconds
            if limit.ends and hub.now() < limit.ends:
                return self.send(*self.as_json(*limit.answer(hub.now())))
        for pattern, troubles in hub.troubles.items():
            if troubles and re.search(pattern, request):
                trouble = troubles.pop(0)
                if trouble.acts:
                    self.true_answer(address, body)
                return self.send(trouble.status, trouble.headers, b"<html>Trouble</html>")
        return self.send(*self.true_answer(address, body))

    do_GET = do_POST = do_PATCH = serve

    def true_answer(self, address, body):
        kind, _, token = self.headers.get("Authorization", "").partition(" ")
        if kind == "Basic":
            token = base64.b64decode(token).decode().removeprefix("x-access-token:")
        if token not in (FETCH, PUBLISH, OWN):
            return self.as_json(401, {"message": "Bad credentials"})
        if kind == "Bearer" and self.headers.get("X-GitHub-Api-Version") != "2022-11-28":
            return self.as_json(400, {"message": "This stand-in knows one version of the API"})
        for old, new in self.server.renamed.items():
            moved = re.sub(rf"/{old}(?=$|/|\.git)", f"/{new}", self.path)
            if moved != self.path:
                status = 301 if self.command == "GET" else 307
                return self.as_json(status, {}, {"Location": self.server.url + moved})
        if address.path.startswith("/api/"):
            return self.as_json(*self.api(address, token, json.loads(body or "{}")))
        writes = "receive-pack" in self.path
        if not (token == OWN if "/course.git" in self.path else token == FETCH and not writes):
            return self.as_json(403, {"message": "Not with this token"})
        return self.git(address, body)

    def api(self, address, token, sent):
        hub, query = self.server, dict(parse_qsl(address.query))
        if address.path == "/api/user":
            return 200, {"login": hub.login}
        name, what, which = re.fullmatch(
            r"/api/repos/([^/]+/[^/]+)(?:/(\w+))?(?:/(\w+))?(?:/permission)?", address.path
        ).groups()
        if not hub.bare(name).exists():
            return 404, {"message": "Not Found"}
        if not what:
            return 200, self.repository(name)
        if what == "collaborators":
            return 200, {"permission": "admin" if which in hub.admins else "write"}
        if token != {"activity": FETCH, "issues": PUBLISH}[what]:
            return 403, {"message": "Resource not accessible by personal access token"}
        if what == "activity":
            return self.page(hub.activity[name] * (query["ref"] == "refs/heads/main"), query)
        issues = hub.issues[name]
        if self.command == "GET":
            listed = [each for each in issues if each.get("listed_from", 0) <= hub.now()]
            return self.page(listed if query.get("direction") == "asc" else listed[::-1], query)
        if len(sent["body"]) > 65536:
            return 422, {"message": "Body is too long"}
        if self.command == "POST":
            return 201, hub.add_issue(name, hub.login, listed_from=hub.now() + hub.lag, **sent)
        issues[int(which) - 1].update(sent)
        return 200, issues[int(which) - 1]

    def repository(self, name):
        hub = self.server
        template = {"full_name": "org/template"} if name in hub.from_template else None
        return {
            "full_name": name,
            "private": hub.visibility[name] != "public",
            "visibility": hub.visibility[name],
            "default_branch": "main",
            "template_repository": template,
        }

    def page(self, items, query):
        start = int(query.get("start", 0))
        following = urlencode(query | {"start": start + PAGE})
        link = f'<{self.server.url}{urlsplit(self.path).path}?{following}>; rel="next"'
        return 200, items[start : start + PAGE], {"Link": link} if items[start + PAGE :] else {}

    def git(self, address, body):
        variables = clean_environment(
            GIT_PROJECT_ROOT=str(self.server.root / "bare"),
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=self.headers.get("Git-Protocol", ""),
            REMOTE_USER="token",
            REQUEST_METHOD=self.command,
            PATH_INFO=address.path,
            QUERY_STRING=address.query,
            CONTENT_TYPE=self.headers.get("Content-Type", ""),
            HTTP_CONTENT_ENCODING=self.headers.get("Content-Encoding", ""),
        )
        reply = subprocess.run(
            ["git", "http-backend"], input=body, env=variables, capture_output=True
        )
        head, _, content = reply.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return int(headers.pop("Status", "200")[:3]), headers, content

    def as_json(self, status, content, headers=None):
        # Every answer tells of the hourly limit, however far off it is.
        usual = {
            "Content-Type": "application/json",
            "x-ratelimit-remaining": "4000",
            "x-ratelimit-reset": str(int(self.server.now()) + 3000),
        }
        return status, usual | (headers or {}), json.dumps(content).encode()

    def send(self, status, headers, content):
        if status == DROPPED:
            return
        length = len(content) * (2 if status == CUT_SHORT else 1)
        self.send_response(200 if status == CUT_SHORT else status)
        for name, value in (headers | {"Content-Length": str(length)}).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
