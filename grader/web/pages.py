"""What both fronts share: languages, headers, the style sheet and the page for a refusal."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import flask
from flask import request
from werkzeug.exceptions import HTTPException

from grader.errors import UsageError
from grader.pool import Busy, Failed, TooSlow
from grader.wording import LANGUAGES, Wording

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
RETRY_SECONDS = 30
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
# Windows may have other types on record for these, which a browser would then refuse.
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes


class Refusal(Exception):
    """`reason` is a key under [web.refusal] in the wording."""

    def __init__(self, status: int, reason: str, **values: Any) -> None:
        super().__init__(reason)
        self.status, self.reason, self.values = status, reason, values
        # What a script is told beside the message.
        self.answer: dict[str, Any] = {}


class Front(flask.Flask):
    """Every address in a page is relative, so a front works under any prefix.

    `hosts` are the names that it answers to. With none, it answers to any.
    """

    def __init__(self, language: str, overrides: Path | None, hosts: Collection[str]) -> None:
        super().__init__(__name__, static_folder=None)
        self.wordings = {code: Wording(code, overrides, terminal=False) for code in LANGUAGES}
        self.language = language
        self.hosts = {host.lower() for host in hosts}
        self.before_request(self._guard)
        self.after_request(_with_headers)
        self.add_url_rule("/static/<name>", view_func=self._static)
        for kind in (Refusal, UsageError, Busy, TooSlow, Failed, HTTPException):
            self.register_error_handler(kind, self._refuse)

    @property
    def wording(self) -> Wording:
        """In the language that this request asks for."""
        asked = (request.args.get("lang"), request.cookies.get("grader-language"), self.language)
        return self.wordings[next(code for code in asked if code in self.wordings)]

    def page(self, template: str, status: int = 200, **values: Any) -> flask.Response:
        def in_language(code: str) -> str:
            return "?" + urlencode({**request.args.to_dict(), "lang": code})

        names = {code: wording.say("web.language") for code, wording in self.wordings.items()}
        values |= {"languages": names, "limits": self.config["UPLOAD_LIMITS"]}
        html = self.wording.render(f"web/{template}.html", in_language=in_language, **values)
        return flask.Response(html.encode(errors="replace"), status, mimetype="text/html")

    def _guard(self) -> None:
        if self.hosts and _host_name(request.host) not in self.hosts:
            raise Refusal(403, "host")
        if _is_cross_site():
            raise Refusal(403, "cross-site")

    def _static(self, name: str) -> flask.Response:
        folders = (folder / "web" / "static" for folder in self.wording.folders)
        path = next((p for f in folders for p in f.glob("*") if p.name == name), None)
        if not path or path.suffix not in _STATIC_TYPES:
            flask.abort(404)
        return flask.send_file(path, _STATIC_TYPES[path.suffix])

    def _refuse(self, error: Exception) -> flask.Response:
        refusal = refusal_for(error)
        message = in_words(refusal, self.wording)
        if wants_json():
            response = flask.jsonify(message=message, **refusal.answer)
            response.status_code = refusal.status
        else:
            response = self.page("refusal", refusal.status, message=message)
        if refusal.reason == "busy":
            response.retry_after = RETRY_SECONDS
        return response


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case UsageError() | OSError():
            return Refusal(422, "usage", error=error)
        case Busy():
            return Refusal(503, "busy")
        case TooSlow():
            return Refusal(422, "too-slow", seconds=error.args[0])
        case HTTPException(code=404):
            return Refusal(404, "not-found")
        case HTTPException(code=413):
            return Refusal(413, "too-large", **flask.current_app.config["UPLOAD_LIMITS"])
        case HTTPException(code=int(code)) if code < 500:
            return Refusal(code, "bad-request")
    return Refusal(500, "failed")


def in_words(refusal: Refusal, wording: Wording) -> str:
    if refusal.reason == "usage":
        return " ".join(wording.error(refusal.values["error"]).split())
    return wording.say(f"web.refusal.{refusal.reason}", **refusal.values)


def wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def attachment(download: Attachment) -> flask.Response:
    """Saved, and never opened as a page of ours."""
    response = flask.send_file(
        io.BytesIO(download.content),
        "application/octet-stream",
        as_attachment=True,
        download_name=download.name,
    )
    response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _is_cross_site() -> bool:
    """Another site may link to a page, and do no more."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not is_link
    # Browsers leave that header out over plain HTTP to other machines.
    return bool(request.origin) and request.origin.partition("://")[2] != request.headers["Host"]


def _with_headers(response: flask.Response) -> flask.Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "_static":
        response.headers["Cache-Control"] = "no-store"
    return response
