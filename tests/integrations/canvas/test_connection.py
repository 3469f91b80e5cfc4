import logging
import math
import traceback

import pytest
from flask import Response, redirect, request

from grader.errors import UserError
from grader.integrations.canvas.address import Address
from grader.integrations.canvas.api import connect
from grader.integrations.canvas.connection import CanvasFailure
from tests.integrations.canvas.standin import TOKEN, Fault

PAGE = "https://canvas.example.edu/courses/12/assignments/345"


def opened(canvas):
    return connect(Address.from_url(canvas.url))


@pytest.mark.parametrize(
    "typed",
    [
        f" {PAGE}/ ",
        f"{PAGE}?module_item_id=9#submit",
        f"{PAGE}/submissions/7",
        "Canvas.Example.edu:443/courses/12/assignments/345/edit",
        "https://canvas.example.edu/courses/12/gradebook/speed_grader?assignment_id=345&student_id=7",
    ],
)
def test_an_address_is_read_as_a_browser_shows_it(typed):
    assert Address.from_url(typed).url == PAGE


@pytest.mark.parametrize(
    "typed",
    [
        PAGE.replace("https", "http"),
        PAGE.replace("https://", "http://localhost."),
        PAGE.replace("example.edu", "example.edu@other.example"),
        PAGE.replace("example.edu", "example.edu\\.other.example"),
        PAGE.removesuffix("/345"),
        TOKEN,
    ],
)
def test_any_other_address_is_refused_and_not_repeated(typed):
    with pytest.raises(UserError) as refusal:
        Address.from_url(typed)
    assert "qzxj" not in str(refusal.value).lower()


def test_only_the_same_scheme_host_and_port_are_the_sites_own():
    address = Address.from_url(PAGE)
    assert address.is_own("https://canvas.example.edu/files/1")
    for other in (".other.example/", "@other.example/", ":8443/", "\\@other.example/"):
        assert not address.is_own(address.site + other)
    assert address.may_connect_to("https://storage.example/1")
    assert not address.may_connect_to("http://canvas.example.edu/files/1")
    assert not address.may_connect_to("http://127.0.0.1:1/")


def test_a_list_is_whole_despite_paging_throttling_and_server_errors(canvas):
    for id in range(101, 110):
        canvas.enrol(id)
    canvas.faults = [Fault("GET .*/users", status) for status in (403, 429, 502)]
    with opened(canvas) as api:
        assert [user.id for user in api.students()] == list(range(101, 110))


@pytest.mark.parametrize("status", [301, 303, 201])
def test_an_upload_takes_its_three_steps(canvas, status):
    canvas.upload_status = status
    with opened(canvas) as api:
        file = canvas.files[api.upload_for_comment(101, "feedback.html", b"page")]
    assert (file["content"], file["is_confirmed"]) == (b"page", True)
    assert [server for server, _, _ in canvas.requests[1:]] == ["canvas", "storage", "canvas"]


@pytest.mark.parametrize("detour", ["link", "redirect"])
def test_the_api_is_not_followed_to_another_host(canvas, detour):
    elsewhere = f"{canvas.storage}/api/v1/users"
    link = Response("[]", headers={"Link": f'<{elsewhere}>; rel="next"'})
    canvas.faults = [
        Fault("GET .*/users", lambda: link if detour == "link" else redirect(elsewhere))
    ]
    with pytest.raises(UserError, match=r"another host|redirects"), opened(canvas) as api:
        api.students()
    assert {server for server, _, _ in canvas.requests} == {"canvas"}


def test_a_password_in_netrc_does_not_replace_the_token(canvas, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password synthetic\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with opened(canvas) as api:
        assert api.assignment.name == "Totals"


def test_the_token_is_in_no_log_and_no_traceback(canvas, caplog):
    def echo():
        return Response(f"Bad request: {request.headers}", 400)

    caplog.set_level(logging.DEBUG)
    with opened(canvas) as api:
        api.upload_for_comment(101, "feedback.html", b"page")
        canvas.faults = [Fault("GET", echo)]
        with pytest.raises(CanvasFailure, match="400") as failure:
            api.students()
    trace = traceback.TracebackException.from_exception(failure.value, capture_locals=True)
    assert "canvasapi" in caplog.text
    assert TOKEN[-4:] not in caplog.text + "".join(trace.format())


@pytest.mark.parametrize(
    ("token", "message"),
    [("", "no Canvas token"), ("7~one\n7~two", "holds a space"), ("7~old", "expired")],
)
def test_a_bad_token_is_explained(canvas, monkeypatch, token, message):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    with pytest.raises(UserError, match=message) as refusal, opened(canvas):
        pass
    assert "7~" not in str(refusal.value)


def test_an_outage_is_waited_out_once_and_not_for_each_student(canvas):
    with opened(canvas) as api:
        canvas.faults = [Fault("GET", 503, math.inf)]
        for _ in range(3):
            with pytest.raises(CanvasFailure, match="503"):
                api.students()
    assert canvas.count("GET .*/users") == 4 + 1 + 1


def test_an_anonymous_assignment_is_refused(canvas):
    canvas.assignment["anonymize_students"] = True
    with pytest.raises(UserError, match="anonymously"), opened(canvas):
        pass
