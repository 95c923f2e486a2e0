"""What trunks need of PJSIP that its Python binding leaves out, done through its C interface."""

import ctypes
import logging
import socket
import struct
from collections.abc import Callable
from ctypes import Structure, byref, c_size_t, c_uint32, c_void_p
from typing import NamedTuple, Self

import pjsua2 as pj

from appliance.telephony.headers import Wire
from appliance.telephony.process.addresses import Target
from appliance.telephony.process.c_types import (
    OnMessage,
    Resolve,
    library,
    pj_str,
    pjsip_ext_resolver,
    pjsip_host_info,
    pjsip_module,
    pjsip_rx_data,
    pjsip_server_addresses,
    pjsip_tpselector,
    pjsip_transport,
)
from appliance.telephony.process.swig import callback
from appliance.telephony.trunk import Transport

TRANSPORT_TYPES: dict[Transport, int] = {
    "udp": pj.PJSIP_TRANSPORT_UDP,
    "tcp": pj.PJSIP_TRANSPORT_TCP,
    "tls": pj.PJSIP_TRANSPORT_TLS,
}
UNRESOLVED_STATUS = 70_018  # PJ_ERESOLVE

_TRANSPORTS = {number: name for name, number in TRANSPORT_TYPES.items()}
_BEFORE_TRANSACTIONS = 9  # just after PJSIP_MOD_PRIORITY_TRANSPORT_LAYER
_OUTGOING = 1  # PJSIP_TP_DIR_OUTGOING
_THIS_TRANSPORT = 1  # PJSIP_TPSELECTOR_TRANSPORT
_SOCKADDR_IN = struct.Struct("=H2s4s8x")

log = logging.getLogger(__name__)

library.pjsua_get_pjsip_endpt.restype = library.pjsip_ua_find_dialog.restype = c_void_p
_installed: list[Structure] = []  # PJSIP keeps pointers to these


class Request(NamedTuple):
    message: Wire
    source: Target
    transport: Transport


class Connection(NamedTuple):
    handle: int  # good until PJSIP reports the connection closed
    transport: Transport
    peer: Target
    name: str  # by which the box asked for the peer
    outgoing: bool

    @classmethod
    def at(cls, handle: int) -> Self:
        transport = pjsip_transport.from_address(handle)
        key, name = transport.key, str(transport.remote_name.host)
        return cls(handle, _TRANSPORTS[key.type], _target(key.rem_addr), name, transport.dir == _OUTGOING)

    def drop(self) -> None:
        """At once, and with whatever was waiting to be sent."""
        library.pjsip_transport_shutdown2(c_void_p(self.handle), True)


def screen_requests(admit: Callable[[Request], bool]) -> None:
    """What `admit` does not let in gets a bare 403, and no other part of PJSIP sees it."""

    def on_request(pointer: ctypes._Pointer[pjsip_rx_data]) -> bool:
        data = pointer.contents
        text = ctypes.string_at(data.msg_buf, data.msg_len).decode(errors="replace")
        try:
            transport = _TRANSPORTS[data.transport.contents.key.type]
            if admit(Request(Wire.parse(text), _target(data.src_addr), transport)):
                return False
        except Exception:  # ctypes would let the request in
            log.exception("Fault in screening a request")
        if not text.startswith("ACK ") and "maddr" not in text.lower():  # maddr aims the answer at another
            library.pjsip_endpt_respond_stateless(_endpoint(), pointer, pj.PJSIP_SC_FORBIDDEN, *[None] * 3)
        return True

    module = pjsip_module(id=-1, priority=_BEFORE_TRANSACTIONS, on_rx_request=OnMessage(on_request))
    module.name = pj_str.of("mod-trunks-only")
    _installed.append(module)
    if status := library.pjsip_endpt_register_module(_endpoint(), byref(module)):
        raise RuntimeError(f"PJSIP refused the module that screens requests ({status})")


def has_dialog(call_id: str, our_tag: str, their_tag: str) -> bool:
    names = [pj_str.of(name) for name in (call_id, our_tag, their_tag)]
    return bool(library.pjsip_ua_find_dialog(*map(byref, names), False))


def send_text(text: bytes, to: Target, connection: Connection | None = None) -> None:
    """Once, outside any transaction. Without a connection it goes by UDP."""
    kind = TRANSPORT_TYPES[connection.transport if connection else "udp"]
    way = byref(pjsip_tpselector(_THIS_TRANSPORT, False, connection.handle)) if connection else None
    address = _SOCKADDR_IN.pack(socket.AF_INET, to.port.to_bytes(2), socket.inet_aton(to.address))
    library.pjsip_endpt_send_raw(
        _endpoint(), kind, way, text, c_size_t(len(text)), address, len(address), None, None
    )


Resolved = Callable[[Target | None], None]


def resolve_with(resolve: Callable[[str, int, Transport, Resolved], None]) -> None:
    """`resolve` gets a host and a port, or 0. It owes one answer, on PJSIP's thread, now or later."""

    @callback
    def on_resolve(
        _resolver: int,
        _pool: int,
        wanted: ctypes._Pointer[pjsip_host_info],
        token: int,
        then: Callable[..., None],
    ) -> None:
        info = wanted.contents
        transport = _TRANSPORTS.get(info.type, "tls" if info.flag & pj.PJSIP_TRANSPORT_SECURE else "udp")

        def answer(target: Target | None) -> None:
            found = pjsip_server_addresses(
                count=1, type=TRANSPORT_TYPES[transport], addr_len=_SOCKADDR_IN.size
            )
            if target:
                port, address = target.port.to_bytes(2), socket.inet_aton(target.address)
                _SOCKADDR_IN.pack_into(memoryview(found.addr).cast("B"), 0, socket.AF_INET, port, address)
            then(0 if target else UNRESOLVED_STATUS, token, found if target else None)

        resolve(str(info.addr.host), info.addr.port, transport, answer)

    _installed.append(resolver := pjsip_ext_resolver(Resolve(on_resolve)))
    library.pjsip_endpt_set_ext_resolver(_endpoint(), byref(resolver))


def _endpoint() -> c_void_p:
    return c_void_p(library.pjsua_get_pjsip_endpt())


def _target(address: ctypes.Array[c_uint32]) -> Target:
    _, port, host = _SOCKADDR_IN.unpack_from(bytes(address))
    return Target(socket.inet_ntoa(host), int.from_bytes(port))
