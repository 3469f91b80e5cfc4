"""A stand-in for Canvas on loopback, with its file storage on another port.

It has one course and one assignment. Its behaviour follows these parts of instructure/canvas-lms:

- doc/api/file_uploads.md, throttling.md and pagination.md;
- `index` and `update` in submissions_api_controller.rb, and `users` in courses_controller.rb;
- `grade_student`, `submit_homework` and `interpret_grade` in the assignment's model;
- `submission_history`, `entered_score`, `set_status_attributes` and `Tardiness` in submission.rb;
- late_policy.rb and its controller, and `make_unique_filename` in attachment.rb.
"""

import itertools
import math
import re
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from urllib.parse import quote_plus, urlencode

from flask import Flask, Response, abort, jsonify, redirect, request
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN = "7~synthetic-token-QZXJ"
TEACHER = 1
GROUP_SET = 30
DUE = datetime(2026, 10, 10, 3, 59, 59, tzinfo=UTC)
COURSE = "/api/v1/courses/12"
ASSIGNMENT = f"{COURSE}/assignments/345"


@dataclass
class Student:
    id: int
    name: str
    due: datetime | None = DUE
    group: str = ""
    enrollment: str = "student"
    is_assigned: bool = True
    excused: bool = False
    attempts: list = field(default_factory=list)
    entered_score: float | None = None
    grader_id: int | None = None
    grade_matches: bool = True
    is_posted: bool = False
    late_policy_status: str | None = None
    seconds_late_override: int | None = None
    comments: list = field(default_factory=list)

    @property
    def seconds_late(self):
        if self.late_policy_status == "late":
            return self.seconds_late_override or 0
        if not (self.attempts and self.due):
            return 0
        return max(0, int((self.attempts[-1]["time"] - self.due).total_seconds()))

    @property
    def is_late(self):
        if self.late_policy_status:
            return self.late_policy_status == "late"
        return self.seconds_late > 0 and not self.excused


@dataclass
class Fault:
    """What happens to requests that match, such as "PUT .*/submissions/101$"."""

    pattern: str
    # A status, or a function that returns a response, or None to let the request go on.
    answer: object
    times: float = 1
    # "before" the request has any effect, "midway" between a grade and its comment, or "after".
    when: str = "before"


class _QuietHandler(WSGIRequestHandler):
    def log(self, *_):
        pass


class StandIn:
    def __init__(self):
        self.students = {}
        self.files = {}
        self.assignment = {
            "id": 345,
            "name": "Totals",
            "grading_type": "points",
            "points_possible": 100.0,
            "due_at": _iso(DUE),
            "published": True,
            "post_manually": False,
            "group_category_id": None,
            "grade_group_students_individually": False,
            "anonymize_students": False,
            "moderated_grading": False,
            "grades_published": True,
        }
        # Percent a day. With None, the course has no late policy at all.
        self.late_deduction = None
        self.most_per_page = 3
        self.latency = 0
        # How storage ends an upload: with a redirect, as S3 does, or with 201.
        self.upload_status = 303
        self.faults = []
        # Each request, as (server, "VERB path", all of its text).
        self.requests = []
        self._ids = itertools.count(5000)
        self._lock = threading.RLock()
        self._servers = []
        self.site = self._serve("canvas", self._canvas_routes())
        self.storage = self._serve("storage", self._storage_routes())
        self.url = self.site + ASSIGNMENT.removeprefix("/api/v1")

    def close(self):
        for server in self._servers:
            server.shutdown()

    # What people do on the site.

    def enrol(self, id, name="", **fields):
        self.students[id] = Student(id, name or f"Student {id}", **fields)
        return self.students[id]

    def submit(self, id, files, hours_late=-24):
        taken = {file["display_name"] for file in self.files.values() if file["owner"] == id}
        ids = [self._store(name, text.encode(), id, taken) for name, text in files.items()]
        for student in self._group_of(self.students[id]):
            student.attempts.append({"time": DUE + timedelta(hours=hours_late), "files": ids})
            student.late_policy_status = student.seconds_late_override = None
            student.grade_matches = student.entered_score is None

    def grade(self, id, score, grader=TEACHER):
        for student in self._graded_with(self.students[id]):
            if student.id == id or not student.excused:
                student.entered_score, student.grader_id = score, grader
                student.excused, student.grade_matches = False, True
                student.is_posted |= not self.assignment["post_manually"]

    # What a test asks.

    def score(self, id):
        """The score in the gradebook, after the late policy."""
        student = self.students[id]
        if student.entered_score is None or not student.is_late:
            return student.entered_score
        percent = (self.late_deduction or 0) * math.ceil(student.seconds_late / 86400)
        return max(0, student.entered_score - self.assignment["points_possible"] * percent / 100)

    def pages(self, id):
        """The attempt and the content of each file that is attached to a comment."""
        return [
            (comment["attempt"], self.files[file]["content"])
            for comment in self.students[id].comments
            for file in comment["files"]
        ]

    def count(self, pattern):
        return sum(bool(re.match(pattern, line)) for _, line, _ in self.requests)

    def _group_of(self, student):
        if not (self.assignment["group_category_id"] and student.group):
            return [student]
        return [other for other in self.students.values() if other.group == student.group]

    def _graded_with(self, student):
        is_alone = self.assignment["grade_group_students_individually"]
        return [student] if is_alone else self._group_of(student)

    def _store(self, name, content, owner, taken=()):
        stem, suffix = name.removesuffix(PurePosixPath(name).suffix), PurePosixPath(name).suffix
        names = itertools.chain([name], (f"{stem}-{n}{suffix}" for n in itertools.count(1)))
        id = next(self._ids)
        self.files[id] = {
            "display_name": next(free for free in names if free not in taken),
            "filename": f"1791000000_{id % 999}__{quote_plus(name)}",
            "content": content,
            "owner": owner,
        }
        return id

    def _serve(self, name, app):
        @app.before_request
        def admit():
            text = f"{request.url}\n{request.headers}".encode() + request.get_data()
            self.requests.append((name, f"{request.method} {request.path}", text))
            time.sleep(self.latency)
            self._strike("before")
            if name == "canvas" and request.headers.get("Authorization") != f"Bearer {TOKEN}":
                error = {"errors": [{"message": "Invalid access token."}]}
                return error, 401, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
            return None

        server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_QuietHandler)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        self._servers.append(server)
        return f"http://127.0.0.1:{server.port}"

    def _strike(self, when):
        line = f"{request.method} {request.path}"
        with self._lock:
            live = (fault for fault in self.faults if fault.times > 0 and fault.when == when)
            if not (fault := next((f for f in live if re.match(f.pattern, line)), None)):
                return
            fault.times -= 1
        if isinstance(fault.answer, int):
            is_limit = fault.answer in (403, 429)
            text = f"{fault.answer} Forbidden (Rate Limit Exceeded)\n" if is_limit else "<h1>Error"
            abort(Response(text, fault.answer))
        if response := fault.answer():
            abort(response)

    def _page(self, items, to_json):
        """A page of a list. Like the real list of users, it does not say which is the last."""
        size = min(request.args.get("per_page", 10, int), self.most_per_page)
        number = int(request.args.get("page", "bookmark:0").removeprefix("bookmark:"))
        response = jsonify([to_json(item) for item in items[number * size : (number + 1) * size]])
        query = [(key, value) for key, value in request.args.items(multi=True) if key != "page"]
        links = {"current": number, "next": number + 1, "first": 0}
        if (number + 1) * size > len(items):
            del links["next"]
        response.headers["Link"] = ",".join(
            f'<{request.base_url}?{urlencode([*query, ("page", f"bookmark:{page}")])}>; rel="{rel}"'
            for rel, page in links.items()
        )
        return response

    def _user_json(self, student):
        return {
            "id": student.id,
            "name": student.name,
            "sis_user_id": f"00{student.id}",
            "login_id": f"s{student.id}",
            "email": f"s{student.id}@example.edu",
        }

    def _file_json(self, id):
        file = self.files[id]
        url = f"{self.site}/files/{id}/download?download_frd=1&verifier=v{id}"
        return {
            "id": id,
            "display_name": file["display_name"],
            "filename": file["filename"],
            "size": file.get("size", len(file["content"])),
            "url": "" if file.get("is_locked") else url,
        }

    def _attempt_json(self, student, number):
        if not number:
            return {"attempt": None, "submitted_at": None}
        attempt = student.attempts[number - 1]
        files = [self._file_json(id) for id in attempt["files"]]
        found = {"attempt": number, "submitted_at": _iso(attempt["time"])}
        return found | ({"attachments": files} if files else {})

    def _submission_json(self, student, include=None):
        include = include or request.args.getlist("include[]")
        found = self._attempt_json(student, len(student.attempts)) | {
            "user_id": student.id,
            "cached_due_date": _iso(student.due),
            "excused": student.excused or None,
            "entered_score": student.entered_score,
            "score": self.score(student.id),
            "grader_id": student.grader_id,
            "grade_matches_current_submission": student.grade_matches,
            "posted_at": _iso(DUE) if student.is_posted else None,
            "late_policy_status": student.late_policy_status,
            "late": student.is_late,
            "seconds_late": student.seconds_late,
        }
        if "submission_history" in include:
            numbers = range(1, len(student.attempts) + 1) or [0]
            found["submission_history"] = [self._attempt_json(student, n) for n in numbers]
        if "submission_comments" in include:
            found["submission_comments"] = [
                {key: comment[key] for key in ("id", "author_id", "comment")}
                for comment in student.comments
            ]
        return found

    def _set_grade(self, student, form):
        if "submission[posted_grade]" in form:
            score = float(form["submission[posted_grade]"])
            is_scale = self.assignment["grading_type"] == "gpa_scale"
            if is_scale and form.get("prefer_points_over_scheme") != "true" and score in range(5):
                score *= self.assignment["points_possible"] / 4
            self.grade(student.id, score)
        self._strike("midway")
        if status := form.get("submission[late_policy_status]"):
            seconds = form.get("submission[seconds_late_override]", type=int)
            for member in self._graded_with(student):
                member.late_policy_status, member.grader_id = status, TEACHER
                member.excused = False
                member.seconds_late_override = seconds if status == "late" else None

    def _add_comment(self, student, form):
        files = form.getlist("comment[file_ids][]", int)
        if not all(self.files[id].get("is_confirmed") for id in files):
            abort(401)
        if text := form.get("comment[text_comment]"):
            comment = {"id": next(self._ids), "author_id": TEACHER, "comment": text, "files": files}
            student.comments.append(comment | {"attempt": form.get("comment[attempt]", type=int)})

    def _canvas_routes(self):
        app = Flask("canvas")

        def group_ids():
            names = sorted({student.group for student in self.students.values()} - {""})
            return dict(enumerate(names, 700))

        @app.get(COURSE)
        def course():
            return {"id": 12, "time_zone": "America/New_York"}

        @app.get(ASSIGNMENT)
        def assignment():
            return self.assignment

        @app.get(f"{COURSE}/late_policy")
        def late_policy():
            if self.late_deduction is None:
                abort(404)
            policy = {
                "late_submission_deduction_enabled": self.late_deduction > 0,
                "late_submission_deduction": self.late_deduction or 25.0,
                "late_submission_interval": "day",
            }
            return {"late_policy": policy}

        @app.get(f"{COURSE}/users")
        def users():
            kinds = request.args.getlist("enrollment_type[]") or ["student", "ta"]
            found = [user for user in self.students.values() if user.enrollment in kinds]
            return self._page(found, self._user_json)

        @app.get(f"{COURSE}/groups")
        def groups():
            found = [(id, name, GROUP_SET) for id, name in group_ids().items()]
            found.append((699, "Tutorial", GROUP_SET + 1))
            keys = ("id", "name", "group_category_id")
            return self._page(found, lambda group: dict(zip(keys, group, strict=True)))

        @app.get("/api/v1/groups/<int:id>/users")
        def members(id):
            name = group_ids().get(id)
            found = [user for user in self.students.values() if name in (user.group, None)]
            return self._page(found, lambda user: {"id": user.id, "name": user.name})

        @app.get(f"{ASSIGNMENT}/submissions")
        def submissions():
            # The test student has a submission like any other.
            found = [s for s in self.students.values() if s.is_assigned and s.enrollment != "ta"]
            return self._page(found, self._submission_json)

        @app.get(f"{ASSIGNMENT}/submissions/<int:id>")
        def submission(id):
            return self._submission_json(self.students.get(id) or abort(404))

        @app.put(f"{ASSIGNMENT}/submissions/<int:id>")
        def update(id):
            student = self.students.get(id) or abort(404)
            if not (student.is_assigned and self.assignment["grades_published"]):
                return {"status": "unauthorized"}, 401
            self._set_grade(student, request.form)
            self._add_comment(student, request.form)
            self._strike("after")
            return self._submission_json(student, ["submission_comments"])

        @app.post(f"{ASSIGNMENT}/submissions/<int:id>/comments/files")
        def announce_upload(id):
            with self._lock:
                file = self._store(request.form["name"], b"", TEACHER)
            parameters = {"key": str(file), "signature": f"signed-{file}"}
            return {"upload_url": f"{self.storage}/bucket", "upload_params": parameters}

        @app.get("/api/v1/files/<int:id>/create_success")
        def confirm_upload(id):
            self.files[id]["is_confirmed"] = True
            return self._file_json(id)

        @app.get("/files/<int:id>/download")
        def download(id):
            return redirect(f"{self.storage}/bucket/{id}?signature=signed-{id}")

        return app

    def _storage_routes(self):
        app = Flask("storage")

        @app.get("/bucket/<int:id>")
        def read(id):
            return self.files[id]["content"]

        @app.post("/bucket")
        def write():
            id = int(request.form["key"])
            last_field = re.findall(rb'form-data; name="(\w+)"', request.get_data())[-1]
            if request.form["signature"] != f"signed-{id}" or last_field != b"file":
                abort(403)
            self.files[id]["content"] = request.files["file"].read()
            location = f"{self.site}/api/v1/files/{id}/create_success?uuid=u{id}"
            return "", self.upload_status, {"Location": location}

        return app


def _iso(moment):
    return moment and f"{moment:%Y-%m-%dT%H:%M:%SZ}"
