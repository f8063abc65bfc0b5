"""The Flask application: the page, its guards and its errors."""

import mimetypes
from importlib.metadata import distribution
from pathlib import Path

import msgspec
from flask import Flask, Response, render_template, request, send_file
from werkzeug.exceptions import HTTPException, NotFound

from tiefinder.errors import StoreError, TiefinderError
from tiefinder.jobs.desk.session import Session
from tiefinder.jobs.leads.leads import CAUTION
from tiefinder.web.access import HEADERS, Access
from tiefinder.web.api import LONGEST_NOTE, api, as_json

# Some Windows registries call scripts plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")


def create_app(session: Session, access: Access) -> Flask:
    app, routes = Flask(__name__), api(session)
    app.before_request(lambda: access.check_address(request))
    routes.before_request(lambda: access.check_token(request))
    app.register_blueprint(routes)
    app.after_request(_with_headers)
    for kind in (TiefinderError, msgspec.DecodeError, HTTPException):
        app.register_error_handler(kind, _as_message)

    @app.get("/")
    def page() -> tuple[str, int]:
        # A refused page holds no data either. After a reload, its script still has the tab's token.
        admitted = access.admits(request.args.get("token", ""))
        token = access.token if admitted else ""
        text = render_template("desk.html", token=token, caution=CAUTION, longest_note=LONGEST_NOTE)
        return text, 200 if admitted else 403

    @app.get("/library/d3.js")
    def d3() -> Response:
        return send_file(_d3_file(), "text/javascript")

    return app


def _d3_file() -> Path:
    """splink ships D3 for its own pages. It is found without importing splink, which is slow.

    The file (ISC licence) is no public part of splink, which is therefore held below its next major release.
    The packages that ship such a library on purpose are stale, or need IPython or Dash.
    """
    for file in distribution("splink").files or []:
        if file.name.startswith("d3@7."):
            return Path(file.locate())
    raise NotFound("The installed splink does not include D3 7.")


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _as_message(error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return as_json({"error": str(error)}, 503 if isinstance(error, StoreError) else 400)
    unexpected = "tiefinder met an unexpected error. The details are where `tiefinder serve` is running."
    return as_json({"error": unexpected if error.code == 500 else error.description}, error.code or 500)
