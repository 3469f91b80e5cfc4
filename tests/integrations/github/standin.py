"""A stand-in for GitHub on loopback: bare repositories over HTTP, and a little of the REST API."""

import base64
import json
import re
import subprocess
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.integrations.github.course import clean_environment, run, write

FETCH, PUBLISH, OWN = "token-for-contents", "token-for-issues", "token-of-the-run"
INSTRUCTOR = "instructor"
# Far fewer than were asked for, so that a client which reads only one page is caught.
PAGE = 2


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
        self.public = set()
        self.requests = []
        # By a pattern for "VERB path": the answers to give first, as (status, headers).
        self.troubles = {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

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
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--allow-empty", "-m", "Work", **variables)
        git(folder, "push", "--quiet", "--force", self.bare(name), "main")
        commit = self.head(name)
        if at:
            self.activity[name].insert(0, {"after": commit, "timestamp": at})
        return commit

    def head(self, name):
        return (self.bare(name) / "refs/heads/main").read_text().strip()

    def writes(self):
        return [each for each in self.requests if re.match("(POST|PATCH) /api", each)]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def serve(self):
        hub, address = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = f"{self.command} {address.path}"
        hub.requests.append(request)
        for pattern, answers in hub.troubles.items():
            if answers and re.search(pattern, request):
                status, headers = answers.pop(0)
                return self.answer(status, {"message": "Trouble"}, headers)
        kind, _, token = self.headers.get("Authorization", "").partition(" ")
        if kind == "Basic":
            token = base64.b64decode(token).decode().removeprefix("x-access-token:")
        if token not in (FETCH, PUBLISH, OWN):
            return self.answer(401, {"message": "Bad credentials"})
        if address.path.startswith("/api/"):
            return self.answer(*self.api(address, token, json.loads(body or "{}")))
        writes = "receive-pack" in self.path
        if not (token == OWN if "/course.git" in self.path else token == FETCH and not writes):
            return self.answer(403, {"message": "Not with this token"})
        return self.git(address, body)

    do_GET = do_POST = do_PATCH = serve

    def api(self, address, token, sent):
        hub, query = self.server, dict(parse_qsl(address.query))
        if address.path == "/api/user":
            return 200, {"login": INSTRUCTOR}
        name, what, number = re.fullmatch(
            r"/api/repos/([^/]+/[^/]+)(?:/(\w+))?(?:/(\d+))?", address.path
        ).groups()
        if not hub.bare(name).exists():
            return 404, {"message": "Not Found"}
        if not what:
            return 200, {"private": name not in hub.public, "default_branch": "main"}
        if token != {"activity": FETCH, "issues": PUBLISH}[what]:
            return 403, {"message": "Resource not accessible by personal access token"}
        if what == "activity":
            return self.page(hub.activity[name] * (query["ref"] == "refs/heads/main"), query)
        issues = hub.issues[name]
        if self.command == "GET":
            return self.page([each for each in issues if each["by"] == query["creator"]], query)
        if len(sent["body"]) > 65536:
            return 422, {"message": "Body is too long"}
        if self.command == "POST":
            issues.append(sent | {"number": len(issues) + 1, "by": INSTRUCTOR})
            return 201, issues[-1]
        issues[int(number) - 1].update(sent)
        return 200, issues[int(number) - 1]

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
        self.send(int(headers.pop("Status", "200")[:3]), headers, content)

    def answer(self, status, content, headers=None):
        headers = {"Content-Type": "application/json"} | (headers or {})
        self.send(status, headers, json.dumps(content).encode())

    def send(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
