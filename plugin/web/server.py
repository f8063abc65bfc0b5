"""Serving the page on loopback, from a thread of its own."""

import logging
import os
import socket
import threading
import webbrowser
from typing import Any, Self

import waitress
from waitress import wasyncore

from tiefinder.errors import InputError
from tiefinder.graph.browse.name_index import is_large
from tiefinder.jobs.desk.session import Session
from tiefinder.jobs.workspace import Workspace
from tiefinder.progress import notice
from tiefinder.web.access import Access
from tiefinder.web.app import create_app

LOOPBACK = "127.0.0.1"
THREADS = 8
LARGEST_BODY = 2**20


class Page:
    """The running page. `url` holds its token."""

    def __init__(self, workspace: Workspace, listener: socket.socket, warms_up: bool) -> None:
        self.port: int = listener.getsockname()[1]
        self._access = Access(self.port)
        self.token = self._access.token
        self.url = self._address(self.token)
        self._channels: dict[int, Any] = {}
        session = Session(workspace)
        self._server = waitress.create_server(
            create_app(session, self._access),
            self._channels,
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=LARGEST_BODY,
            asyncore_use_poll=True,
        )
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()
        self._warming = threading.Thread(target=session.warm_up if warms_up else None, daemon=True)
        self._warming.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> None:
        """Show the page in the default browser."""
        if not webbrowser.open(self._address(self._access.new_ticket())):
            notice("No browser could be started. Open the address yourself.")

    def wait(self) -> None:
        """Block until the page is closed."""
        while self._thread.is_alive():
            self._thread.join(1)  # without a timeout, Windows would not deliver Ctrl+C

    def close(self) -> None:
        """Finish the requests under way, and free the port. The workspace stays open."""
        if self._thread.is_alive():
            self._server.task_dispatcher.shutdown()
            # Only the server's own thread may close its sockets.
            self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._channels))
            self._thread.join()
            self._warming.join()

    def _address(self, secret: str) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={secret}"


def serve(workspace: Workspace, port: int = 0) -> Page:
    """Start the page and return at once. Port 0 is any free one."""
    if not 0 <= port <= 65535:
        raise InputError(f"A port is a number from 1 to 65535, not {port}.")
    context = workspace.context()  # an unreachable database is reported here, not in the browser
    warms_up = is_large(context.store, context.layout)
    # Waitress warns whenever a request has to wait its turn.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Leave out --port for a free one."
        ) from error
    return Page(workspace, listener, warms_up)
