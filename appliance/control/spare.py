"""Where the daemon listens if the disk will not take a socket's file: at an address with no file.

Such an address has no owner and no mode, so each side asks the kernel who the other is.
"""

import os
import socket
import struct
from pathlib import Path

_CREDENTIALS = struct.Struct("iII")  # process, user, group


def address(data: Path, name: str) -> str:
    folder = data.stat()
    return f"\0deskbell/{folder.st_dev}/{folder.st_ino}/{name}"


def is_trusted(connection: socket.socket, data: Path) -> bool:
    """Whether the other side is one who could have used the file."""
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    return _CREDENTIALS.unpack(peer)[1] in (0, os.geteuid(), data.stat().st_uid)
