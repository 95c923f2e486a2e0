"""The ports that the box opens for SIP: those that its trunks need, and no others."""

import errno
import socket
import ssl
from collections.abc import Iterator
from ipaddress import IPv4Network
from typing import NamedTuple

import pjsua2 as pj

from appliance.telephony.process.abi import TRANSPORT_TYPES, UNRESOLVED_STATUS
from appliance.telephony.process.socket_filter import admit_only, sockets_on
from appliance.telephony.protocol import CannotListen, Start
from appliance.telephony.trunk import Transport

_FIRST_SYSTEM_STATUS = 120_000  # PJ_ERRNO_START_SYS, to which PJSIP adds errno
_TLS_1_2_AND_1_3 = 1 << 4 | 1 << 5  # pj_ssl_sock_proto
_DEBIAN_AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"

# A copy of a SockOpt points into the original, which must therefore last.
_BIND_AHEAD = pj.SockOpt(socket.IPPROTO_IP, socket.IP_FREEBIND, 1)
# In 7 s, not two minutes. PJSIP queues behind a connection being made, even from an address that has gone.
_GIVE_UP_CONNECTING = pj.SockOpt(socket.IPPROTO_TCP, socket.TCP_SYNCNT, 2)


class Listener(NamedTuple):
    id: int
    host: str
    port: int
    transport: Transport
    is_public: bool  # PJSIP makes no TLS connection without a listener, though nobody is to use it


class ListenError(Exception):
    def __init__(self, failure: CannotListen) -> None:
        self.failure = failure


class Listeners:
    def __init__(self, endpoint: pj.Endpoint, settings: Start) -> None:
        self._endpoint, self._settings = endpoint, settings
        self._open: dict[tuple[Transport, str], Listener] = {}
        self._admitted: dict[Listener, set[IPv4Network]] = {}

    def __iter__(self) -> Iterator[Listener]:
        return iter(self._open.values())

    def get(self, transport: Transport, ca_file: str = "") -> Listener:
        """Opens it on first use. PJSIP keeps the authorities with the listener, so each set has its own."""
        if (transport, ca_file) not in self._open:
            listener = self._open[transport, ca_file] = self._listen(transport, ca_file)
            self.admit(listener, set())
        return self._open[transport, ca_file]

    def admit(self, listener: Listener, networks: set[IPv4Network]) -> None:
        """Nobody else can connect, and so use up the process's sockets. UDP is screened by request."""
        if listener.transport != "udp" and networks != self._admitted.get(listener):
            self._admitted[listener] = networks
            for sock in sockets_on(socket.SOCK_STREAM, listener.port):
                admit_only(sock, networks if listener.is_public else [])

    def _listen(self, transport: Transport, ca_file: str) -> Listener:
        host, network = self._settings.host, self._settings.network
        config = pj.TransportConfig()
        config.boundAddress, config.port, is_public = host, self._settings.port, True
        sockets = (config.tlsConfig if transport == "tls" else config).sockOptParams.sockOpts
        if self._settings.awaits_address:
            sockets.append(_BIND_AHEAD)
        if transport != "udp":
            sockets.append(_GIVE_UP_CONNECTING)
        if transport == "tls":
            is_public = bool(network.cert_file) and not any(each.transport == "tls" for each in self)
            config.port = network.tls_port if is_public else 0
            tls = config.tlsConfig
            tls.proto = _TLS_1_2_AND_1_3
            tls.CaListFile = ca_file or ssl.get_default_verify_paths().cafile or _DEBIAN_AUTHORITIES
            tls.certFile, tls.privKeyFile = network.cert_file, network.key_file
            tls.verifyServer = (
                False  # PJSIP still checks. `Trunks` acts on the result before anything is sent.
            )
        try:
            number = self._endpoint.transportCreate(TRANSPORT_TYPES[transport], config)
        except pj.Error as error:
            raise ListenError(_explain(error, transport, host, config.port)) from None
        info = self._endpoint.transportGetInfo(number)
        return Listener(number, host, int(info.localName.rpartition(":")[2]), transport, is_public)


def _explain(error: pj.Error, transport: Transport, host: str, port: int) -> CannotListen:
    if error.status == _FIRST_SYSTEM_STATUS + errno.EADDRINUSE:
        if transport == "tls":
            return CannotListen("other", f"port {port}, which sip.tls_port names, is in use")
        return CannotListen("port_busy", f"{transport.upper()} port {port} on {host} is in use")
    if error.status in (_FIRST_SYSTEM_STATUS + errno.EADDRNOTAVAIL, UNRESOLVED_STATUS):
        return CannotListen("no_such_address", f"{host} is not an address of this machine")
    return CannotListen("other", f"cannot listen on {host}:{port}: {error.reason}")
