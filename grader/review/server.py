"""Serve the marking page on loopback, to the holder of its link alone.

The secret is part of every path. A cookie would be sent to any other user's server on this
machine too, since browsers do not keep cookies apart by port.
"""

import hmac
import logging
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Thread

from flask import Flask, Response, abort, g, request
from werkzeug.serving import make_server

from grader.errors import UserError
from grader.reports.pages import render
from grader.review import attempts, forms, inbox, marking, pages, rubrics, students
from grader.review.state import Review

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@contextmanager
def serving(review: Review, port: int = 0) -> Iterator[str]:
    """Yield the page's link. On leaving, every decision has reached the pages and reports."""
    # Now, so that a fault in the course stops the start, and before there are threads.
    review.graded.prepare_pages()
    # Writing a large class's reports must not hold the interpreter from a request for long.
    sys.setswitchinterval(0.0005)
    # Each line of the log would show the secret.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with socket.create_server((_LOOPBACK, port)) as listener:
        port, secret = listener.getsockname()[1], secrets.token_urlsafe(24)
        app = _make_app(review, port, secret)
        server = make_server(_LOOPBACK, port, app, threaded=True, fd=listener.fileno())
        review.updater.start()
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        with closing(review.updater):
            try:
                yield f"http://{_LOOPBACK}:{port}/{secret}/"
            finally:
                server.shutdown()


def _make_app(review: Review, port: int, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["review"] = review
    app.config["MAX_CONTENT_LENGTH"] = 2**20
    for module in (pages, forms, inbox, attempts, marking, rubrics, students):
        app.register_blueprint(module.blueprint, url_prefix=f"/{secret}")

    @app.before_request
    def admit() -> None:
        # A foreign name that resolves to this machine would make another site's page same-origin.
        is_local = request.host in (f"{_LOOPBACK}:{port}", f"localhost:{port}")
        given = request.path.lstrip("/").partition("/")[0]
        if not (is_local and hmac.compare_digest(given.encode(), secret.encode())):
            abort(403, "Open the link that `statgrade review` printed. It is new on each start.")
        is_own_page = request.headers.get("Origin") == f"http://{request.host}"
        if request.method not in ("GET", "HEAD") and not is_own_page:
            abort(403, "Decisions are taken only from the marking page itself.")
        if request.endpoint not in pages.FROM_FILES:
            g.has_mutex = review.graded.mutex.acquire()
            review.graded.refresh()

    @app.teardown_request
    def release(error: BaseException | None) -> None:
        if g.pop("has_mutex", False):
            review.graded.mutex.release()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[str, int]:
        status = 409 if isinstance(error, UserError) else 507
        return render("review/error.html.j2", message=str(error)), status

    return app
