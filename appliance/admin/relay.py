"""Passes a browser's WebSocket on to the daemon, which has the call."""

import contextlib
import socket
import threading
from collections.abc import Callable
from typing import Any, cast

import msgspec
from flask import Blueprint, request
from flask.blueprints import BlueprintSetupState
from flask_sock import Sock
from simple_websocket import ConnectionClosed, Server

from appliance.admin.box import box
from appliance.control.browser import HEAD, LARGEST_MESSAGE, SOCKET_NAME, Order, packed, refusal
from appliance.control.client import connect

PATIENCE_S = 15  # with a side that takes nothing more
PARTING_S = 2  # for the browser to answer a close

_OPTIONS = {
    "max_message_size": LARGEST_MESSAGE,
    "ping_interval": 25,
    "cors_allowed_origins": ["*"],  # The door and the widget have checked it, against lists that can change.
}


def websocket(blueprint: Blueprint, path: str) -> Callable[[Callable[[Server], None]], None]:
    """Decorates a view that is given the WebSocket."""

    @blueprint.record_once
    def _set_the_limits(state: BlueprintSetupState) -> None:
        state.app.config["SOCK_SERVER_OPTIONS"] = _OPTIONS

    @blueprint.before_request
    def _do_without_compression() -> None:
        """Sound gains nothing by it, and a small message could unpack to a large one."""
        request.environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)

    return cast(Callable[[Any], None], Sock().route(path, bp=blueprint))


def relay(browser: Server, order: Order) -> None:
    browser.sock.settimeout(PATIENCE_S)
    with socket.socket(socket.AF_UNIX) as daemon:
        try:
            connect(daemon, box.data, SOCKET_NAME)
            daemon.sendall(packed(msgspec.json.encode(order).decode()))
        except OSError:
            refuse(browser, "The receptionist is not running just now. Try again in a moment.")
            return
        downwards = threading.Thread(target=_to_the_browser, args=(daemon, browser), daemon=True)
        downwards.start()
        with contextlib.suppress(ConnectionClosed, OSError):
            while downwards.is_alive():
                # With a limit, since `receive` can miss a close that comes just as it wakes.
                if (message := browser.receive(timeout=1)) is not None:
                    daemon.sendall(packed(message))
        with contextlib.suppress(OSError):
            daemon.shutdown(socket.SHUT_RDWR)
        downwards.join()


def refuse(browser: Server, cause: str) -> None:
    with contextlib.suppress(ConnectionClosed, OSError):
        browser.send(refusal(cause))
    _part(browser)


def _to_the_browser(daemon: socket.socket, browser: Server) -> None:
    with contextlib.suppress(ConnectionClosed, OSError), daemon.makefile("rb") as stream:
        while len(head := stream.read(HEAD.size)) == HEAD.size:
            is_text, size = HEAD.unpack(head)
            body = stream.read(size)
            browser.send(body.decode(errors="replace") if is_text else body)
    with contextlib.suppress(OSError):
        daemon.shutdown(socket.SHUT_RDWR)
    _part(browser)


def _part(browser: Server) -> None:
    """The library's thread would go on waiting for a browser that does not answer."""
    with contextlib.suppress(ConnectionClosed, OSError):
        browser.close()
    browser.thread.join(PARTING_S)
    with contextlib.suppress(OSError):
        browser.sock.shutdown(socket.SHUT_RDWR)
