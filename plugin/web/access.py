"""Who may use the page: the holder of its token, at its own address, from its own origin."""

import secrets

from flask import Request
from werkzeug.exceptions import Forbidden

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
LOCKED = (
    "This page is locked. Open the whole address that `tiefinder serve` printed; it is new at each start."
)


class Access:
    """The token travels in a header, never a cookie: browsers send cookies to every port of a host."""

    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(32)
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        self._tickets: dict[str, bool] = {}

    def new_ticket(self) -> str:
        """Admits once. It is for a browser's command line, which a computer's other users can read."""
        ticket = secrets.token_urlsafe(32)
        self._tickets[ticket] = True
        return ticket

    def admits(self, offered: str) -> bool:
        tickets = [ticket for ticket in list(self._tickets) if _same(offered, ticket)]
        return self._tickets.pop(tickets[0], False) if tickets else _same(offered, self.token)

    def check_address(self, request: Request) -> None:
        host = request.headers.get("Host", "").lower()
        if host not in self._hosts:
            raise Forbidden(f"This page answers only at http://{self._hosts[0]}/.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("Requests from other sites are refused.")

    def check_token(self, request: Request) -> None:
        if not _same(request.headers.get("Authorization", ""), f"Bearer {self.token}"):
            raise Forbidden(LOCKED)


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(), secret.encode())
