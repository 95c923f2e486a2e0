"""Learns the office's public address by STUN (RFC 8489). PJSIP's own client would block during each call."""

import contextlib
import secrets
import socket
import struct
import threading
import time

DEFAULT_PORT = 3478
ASK_EVERY_S = 60
RETRY_S = 2

_BINDING_REQUEST, _BINDING_SUCCESS = b"\x00\x01", b"\x01\x01"
_COOKIE = b"\x21\x12\xa4\x42"
_XOR_MAPPED_ADDRESS = 0x20


class PublicAddress:
    """The one that the owner named, or else the latest from their STUN server, or else empty."""

    def __init__(self, fixed: str, stun_server: str) -> None:
        self.address = fixed
        self._is_in_doubt = threading.Event()
        if stun_server:
            host, _, port = stun_server.partition(":")
            server = host, int(port or DEFAULT_PORT)
            threading.Thread(target=self._ask_forever, args=[server], name="stun", daemon=True).start()

    def ask_again(self) -> None:
        self._is_in_doubt.set()

    def _ask_forever(self, server: tuple[str, int]) -> None:
        while True:
            self._is_in_doubt.clear()
            found, transaction = None, secrets.token_bytes(12)
            with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as sock:
                sock.settimeout(RETRY_S)
                sock.connect(server)
                sock.send(_BINDING_REQUEST + bytes(2) + _COOKIE + transaction)
                found = mapped_address(sock.recv(1500), transaction)
            self.address = found or self.address
            time.sleep(RETRY_S)
            if found:
                self._is_in_doubt.wait(ASK_EVERY_S - RETRY_S)


def mapped_address(response: bytes, transaction: bytes) -> str | None:
    if response[:2] != _BINDING_SUCCESS or response[4:20] != _COOKIE + transaction:
        return None
    at = 20
    while at + 12 <= len(response):
        kind, length, hidden = struct.unpack_from("!HH4xI", response, at)
        if (kind, length) == (_XOR_MAPPED_ADDRESS, 8):
            return socket.inet_ntoa((hidden ^ int.from_bytes(_COOKIE)).to_bytes(4))
        at += 4 + length + -length % 4
    return None
