"""Running a front under waitress."""

import logging
import socket
from collections.abc import Callable

import flask
from waitress.server import create_server

from grader.wording import WordedError

MOST_CONNECTIONS = 400
IDLE_SECONDS = 30


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise WordedError("listen", host=host, port=port, detail=error.strerror) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(
    app: flask.Flask, listener: socket.socket, threads: int, on_ready: Callable[[], None]
) -> None:
    """Until Ctrl-C."""
    # It would warn of every request that waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        threads=threads,
        ident="grader",
        connection_limit=MOST_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 3,
        asyncore_use_poll=True,
        recv_bytes=1 << 18,
        # So that a request can tell that its sender has left.
        channel_request_lookahead=1,
        # Up to here the front refuses in its own words. Past it, the body is not even read.
        max_request_body_size=2 * app.config["MAX_CONTENT_LENGTH"],
    )
    on_ready()
    server.run()
