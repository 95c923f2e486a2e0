"""Where a trunk is. Names are looked up on threads of their own, since a wait would stall every call."""

import contextlib
import socket
import threading
import time
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple, Self

from appliance.telephony.trunk import Transport
from appliance.telephony.uris import Server

LOOKUP_EVERY_S = 60
RETRY_LOOKUP_S = 2
SRV_PATIENCE_S = 3
REMEMBER_S = 3600  # a large provider's name gives a different few of its servers each time

_SERVICES = {"udp": "_sip._udp", "tcp": "_sip._tcp", "tls": "_sips._tcp"}
_PORTS = {"udp": 5060, "tcp": 5060, "tls": 5061}
_NEARBY = [IPv4Network(net) for net in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8")]


class Target(NamedTuple):
    address: str
    port: int

    @property
    def is_nearby(self) -> bool:
        """On the office's own network, and so not beyond its NAT."""
        return any(IPv4Address(self.address) in network for network in _NEARBY)


class Hop(NamedTuple):
    """A server as a URI or the office names it."""

    host: str
    port: int  # 0 leaves it to the SRV records
    transport: Transport

    @classmethod
    def parse(cls, server: str, transport: Transport) -> Self:
        host, port = Server.parse(server)
        return cls(host.lower(), port if ":" in server else 0, transport)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host

    @property
    def literal(self) -> Target | None:
        """Where it is, if that takes no look-up."""
        return Target(self.host, self.port or _PORTS[self.transport]) if is_address(self.host) else None

    def locate(self) -> list[Target]:
        """Best first, by RFC 3263. Blocks."""
        targets = []
        for host, port in self._srv_records() or [(self.host, self.port or _PORTS[self.transport])]:
            with contextlib.suppress(OSError, UnicodeError):
                targets += [Target(address, port) for address in socket.gethostbyname_ex(host)[2]]
        return targets

    def _srv_records(self) -> list[tuple[str, int]]:
        if self.port or self.literal or "." not in self.host:
            return []
        import dns.exception  # here, so that its import does not delay every start
        import dns.resolver

        try:
            # A new resolver each time, because DHCP may have named other name servers.
            name = f"{_SERVICES[self.transport]}.{self.host}"
            answer = dns.resolver.Resolver().resolve(name, "SRV", lifetime=SRV_PATIENCE_S)
        except dns.exception.DNSException:
            return []
        records = answer.rrset.processing_order() if answer.rrset else []
        return [(str(record.target).rstrip("."), record.port) for record in records]  # type: ignore[attr-defined]


class Servers:
    """All that answer to one name, and the one in use. Trunks that give the same name share it."""

    def __init__(self, hop: Hop) -> None:
        self.hop = hop
        self.lookup_failed = False
        # The first two are replaced whole, so readers need no lock.
        self._latest: list[Target] = []
        self._last_seen: dict[Target, float] = {}
        self._chosen: Target | None = None
        self._failed: set[Target] = set()

    @property
    def addresses(self) -> set[str]:
        return {target.address for target in self._last_seen}

    @property
    def current(self) -> Target | None:
        """The same one for as long as it works."""
        if self._chosen not in self._last_seen:
            self._chosen = next(iter(self._untried() or self._latest), None)
        return self._chosen

    def worked(self) -> None:
        self._failed.clear()

    def fail_over(self, failed: Target) -> bool:
        """False once all have failed, and the next try starts again with the best."""
        if failed == self._chosen:
            self._failed.add(failed)
            self._chosen = None
            if not self._untried():
                self._failed.clear()
        return bool(self._failed)

    def learn(self, found: list[Target], now: float) -> None:
        recent = {target: at for target, at in self._last_seen.items() if now - at < REMEMBER_S}
        self._last_seen = recent | dict.fromkeys(found, now)
        self._latest = found

    def keep_fresh(self) -> None:
        if literal := self.hop.literal:
            self.learn([literal], 0)
        else:
            threading.Thread(target=self._look_up_forever, name=f"resolve {self.hop}", daemon=True).start()

    def _untried(self) -> list[Target]:
        return [target for target in self._latest if target not in self._failed]

    def _look_up_forever(self) -> None:
        while True:
            if found := self.hop.locate():  # what is known stays good while DNS is down
                self.learn(found, time.monotonic())
            self.lookup_failed = not found
            time.sleep(LOOKUP_EVERY_S if found else RETRY_LOOKUP_S)


def is_address(host: str) -> bool:
    try:
        IPv4Address(host)
    except ValueError:
        return False
    return True


def own_address_towards(target: Target, bound_to: str) -> str:
    """Asks the routing table. Nothing is sent."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind((bound_to, 0))
        probe.connect(target)
        return str(probe.getsockname()[0])
