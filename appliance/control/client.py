"""The daemon's control socket, as a client sees it: one line of JSON each way."""

import contextlib
import json
import os
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from appliance.control import spare
from appliance.errors import DeskbellError

SOCKET_NAME = "control.sock"
LONGEST_REQUEST = 65_536
LONGEST_REPLY = 4 << 20
PATIENCE_S = 30
RELOAD_PATIENCE_S = 600  # A new voice has every sentence to say.


class NoDaemonError(DeskbellError):
    def __init__(self, data: Path) -> None:
        super().__init__(
            f"No deskbell is running on {data}. Start `deskbell run`, or name its folder with --data."
        )


@contextlib.contextmanager
def socket_address(data: Path, name: str = SOCKET_NAME) -> Iterator[str]:
    """An address can have only 107 bytes, so it names the folder by a descriptor."""
    folder = os.open(data, os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{folder}/{name}"
    finally:
        os.close(folder)


def connect(connection: socket.socket, data: Path, name: str = SOCKET_NAME) -> None:
    try:
        with socket_address(data, name) as address:
            connection.connect(address)
    except FileNotFoundError, ConnectionRefusedError:
        connection.connect(spare.address(data, name))
        if not spare.is_trusted(connection, data):
            raise ConnectionRefusedError from None


def ask(data: Path, command: str, **arguments: Any) -> Any:
    """The command's result. What the daemon refuses is raised as a DeskbellError."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(RELOAD_PATIENCE_S if command == "reload" else PATIENCE_S)
            connect(connection, data)
            connection.sendall(json.dumps({"command": command, **arguments}).encode() + b"\n")
            with connection.makefile("rb") as replies:
                reply = json.loads(replies.readline(LONGEST_REPLY))
    except FileNotFoundError, NotADirectoryError, ConnectionRefusedError:
        raise NoDaemonError(data) from None
    except PermissionError:
        raise DeskbellError(f"Only the user who runs deskbell on {data} can control it.") from None
    except OSError, ValueError:
        raise DeskbellError("The daemon did not answer. `deskbell inbox` shows whether it acted.") from None
    if "error" in reply:
        raise DeskbellError(reply["error"])
    return reply["result"]
