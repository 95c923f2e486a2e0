"""One trunk: the registration with it, or the OPTIONS that show it to be there."""

# ruff: noqa: N802 (PJSIP names the callbacks)

import contextlib
import errno
from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Network

import pjsua2 as pj

from appliance.telephony.headers import Wire
from appliance.telephony.process import sip_text, troubles
from appliance.telephony.process.abi import Connection
from appliance.telephony.process.account_config import (
    KEEP_ALIVE_S,
    OwnAddresses,
    account_config,
    own_addresses,
    registrar_of,
    transport_of,
)
from appliance.telephony.process.addresses import Hop, Target
from appliance.telephony.process.listeners import Listener
from appliance.telephony.process.realms import Realms
from appliance.telephony.process.resolver import Resolver
from appliance.telephony.process.standing import LONGEST_RETRY_S, UNANSWERED_S, Standing
from appliance.telephony.process.stun import PublicAddress
from appliance.telephony.process.swig import callback
from appliance.telephony.process.whereabouts import Place, Whereabouts
from appliance.telephony.protocol import Event, Network, Trunk
from appliance.telephony.uris import transfer_target

# A registrar that restarts forgets us without a word, and only another REGISTER mends that. The
# office's own PBX can be asked often; a provider would take that for abuse.
REFRESH_NEARBY_S = 5
REFRESH_PROVIDER_S = 30

LONGEST_LOGIN_RETRY_S = 300  # providers ban an address that keeps failing to log in


class Account(pj.Account):  # type: ignore[misc]
    def __init__(
        self,
        trunk: Trunk,
        listener: Listener,
        network: Network,
        resolver: Resolver,
        public: PublicAddress,
        send: Callable[[Event], None],
        on_call: Callable[[Account, pj.OnIncomingCallParam], None],
    ) -> None:
        super().__init__()
        self.trunk, self.listener = trunk, listener
        self._public, self._on_call = public, on_call
        self._origin = resolver.follow(Hop.parse(trunk.server, trunk.transport))
        self.servers = resolver.follow(Hop.parse(trunk.proxy or trunk.server, trunk.transport))
        self._accepted = {IPv4Network(each, strict=False) for each in trunk.accept_from}
        self._realms = Realms(trunk)
        self._standing = Standing(trunk.name, send)

        self.target: Target | None = None  # the server that was last asked
        self._connection: Connection | None = None
        self._seen_as: Target | None = None  # the box, from where the server stands
        self._has_moved = False
        self._lost: Target | None = None  # the peer of a connection that dropped
        self._whereabouts = Whereabouts(listener.host, public)
        self._known_at: tuple[Target | None, Target | None, str] | None = None  # by which server, and how
        self._was_cut_off = False  # by a change of the box's own address
        self.moves = 0  # to another address or connection, each counted once the trunk has answered
        self._fresh_starts = 0
        self._leaving = False
        self._unregistering = False
        self._config = account_config(trunk, listener, network)
        self._config.sipConfig.proxies = pj.StringVector([self._route(str(self.servers.hop))])
        self._applied: tuple[str, OwnAddresses] | None = None
        self.create(self._config)

    @property
    def registered(self) -> bool:
        return self.trunk.register and self._standing.is_good

    @property
    def media_address(self) -> str:
        """Where the trunk is told to send sound. Empty until it has first been asked."""
        return self._applied[1].media if self._applied else ""

    @property
    def connection(self) -> Connection | None:
        return self._connection

    @property
    def networks(self) -> set[IPv4Network]:
        """Who speaks for the trunk. Providers send from other ports than they listen on, so any will do."""
        return self._accepted | set(map(IPv4Network, self.servers.addresses | self._origin.addresses))

    def admits(self, source: str) -> bool:
        address = IPv4Address(source)
        return any(address in network for network in self.networks)

    def address_for(self, to: str) -> str:
        """The URI, in angle brackets, at which this trunk reaches a number, an extension or a SIP URI."""
        return transfer_target(to, (self.trunk.domain or self.trunk.server) + transport_of(self.trunk))

    def register(self) -> None:
        self._standing.hurry()

    def check_in(self) -> None:
        """The answer shows whether the router has a new public address."""
        if self._standing.is_good:
            self._standing.hurry()

    def unregister(self) -> None:
        self._leaving = True

    def tick(self, now: float) -> None:
        standing = self._standing
        if self.target and not self._leaving and (change := self._whereabouts.change(self.target, now)):
            self._start_afresh(*change)
        if standing.asked_at is not None:
            if now - standing.asked_at > UNANSWERED_S:
                self._unanswered(now - standing.asked_at)
        elif self._leaving:
            if self.registered:
                self._unregistering = True
                self._ask(now)
        elif self._has_moved:  # not in the callback, under which PJSIP is still using the registration
            self._has_moved = False
            with contextlib.suppress(pj.Error, OSError):  # the next request meets the same, and reports it
                contact = self._config.sipConfig.contactForced
                self._apply_addresses()
                self._note_whether_moved()
                if self.trunk.register and contact != self._config.sipConfig.contactForced:
                    standing.hurry()  # PJSIP has forgotten the registration, and so could not end it
        elif now >= standing.due_at:
            if target := self.servers.current:
                if target != self.target:
                    self.target, self._seen_as = target, None
                    self._fresh_starts += 1
                    self._whereabouts.change(target, now)
                self._ask(now)
            elif self.servers.lookup_failed:
                standing.report(False, troubles.unresolved(self.servers.hop))

    def uses(self, connection: Connection) -> bool:
        hop = self.servers.hop
        has_its_name = connection.transport != "tls" or connection.name.lower() == hop.host
        return (connection.transport, connection.peer) == (hop.transport, self.target) and has_its_name

    def connected(self, connection: Connection) -> None:
        self._connection = connection

    def disconnected(self, connection: Connection) -> None:
        """Behind NAT the trunk's calls can come only by a connection that the box has made."""
        if self._connection and self._connection.handle == connection.handle:
            self._connection, self._lost = None, connection.peer
            if self._standing.is_good:
                self._standing.hurry()

    def distrust(self, fault: str) -> None:
        if self._standing.asked_at is not None:
            self._try_next(fault, LONGEST_RETRY_S)

    def _ask(self, now: float) -> None:
        self._standing.asked_at = now
        try:
            if not self._unregistering:
                self._apply_addresses()
            if self.trunk.register:
                self.setRegistration(not self._unregistering)
            else:
                request = pj.SendRequestParam()
                request.method, request.txOption.targetUri = "OPTIONS", registrar_of(self.trunk)
                self.sendRequest(request)
        except pj.Error as error:
            self._unreachable(error.reason)
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                self._standing.failed(troubles.no_such_address(self.listener.host), UNANSWERED_S)
            else:
                self._unreachable(error.strerror)

    def _start_afresh(self, was: Place, now: Place) -> None:
        """No answer can come to the old address, and what failed from there may work from here."""
        self._standing.start_afresh()
        self._fresh_starts += self.trunk.register
        self._was_cut_off |= was.local != now.local
        if now.local and was.local != now.local:
            self._public.ask_again()
            self._seen_as = None
            if self._connection:
                self._connection.drop()

    def _route(self, server: str) -> str:
        """Every request goes by way of the trunk. A changed route makes PJSIP drop a REGISTER in progress."""
        return f"sip:{server}{transport_of(self.trunk)};lr;hide;start={self._fresh_starts}"

    def _apply_addresses(self) -> None:
        assert self.target
        own = own_addresses(self.trunk, self.listener, self.target, self._public.address, self._seen_as)
        # TLS goes by name, for SNI and the certificate, and `Resolver` turns that into the same address.
        server = str(self.servers.hop) if self.trunk.transport == "tls" else "{}:{}".format(*self.target)
        if (wanted := (self._route(server), own)) != self._applied:
            self._config.sipConfig.proxies = pj.StringVector([wanted[0]])
            own.put_in(self._config)
            self.modify(self._config)
            self._applied = wanted

    @callback
    def onRegState(self, result: pj.OnRegStateParam) -> None:
        response = result.rdata.wholeMsg
        if self._standing.asked_at is None:
            return  # PJSIP reports some failures twice
        if self._unregistering:
            self._standing.failed("unregistered")
        elif not response:
            self._unreachable(result.reason)
        elif result.code // 100 == 2 and result.expiration > 0:
            refresh_s = REFRESH_NEARBY_S if self.target and self.target.is_nearby else REFRESH_PROVIDER_S
            # Always ahead of PJSIP's own refresh, with which ours would collide.
            self._succeeded(
                f"registered with {self.trunk.server}", response, min(refresh_s, result.expiration / 3)
            )
        else:
            detail = troubles.refused(self.trunk.server, result.code, result.reason)
            if result.code in troubles.LOGIN_REFUSALS:
                self._standing.failed(detail, LONGEST_LOGIN_RETRY_S)
            else:
                self._try_next(detail, LONGEST_RETRY_S)

    @callback
    def onSendRequest(self, result: pj.OnSendRequestParam) -> None:
        """Many servers refuse OPTIONS, which shows as well as a 200 that they are there."""
        change = result.e.body.tsxState
        status, reason = change.tsx.statusCode, change.tsx.statusText
        if self._standing.asked_at is None:
            return
        if change.type != pj.PJSIP_EVENT_RX_MSG:
            if status != pj.PJSIP_SC_REQUEST_TIMEOUT:  # which is of a request that was given up long ago
                self._unreachable(reason)
        elif status == pj.PJSIP_SC_SERVICE_UNAVAILABLE:
            self._try_next(troubles.refused(self.trunk.server, status, reason), KEEP_ALIVE_S)
        else:
            self._succeeded(f"{self.trunk.server} is reachable", change.src.rdata.wholeMsg, KEEP_ALIVE_S)

    def _succeeded(self, detail: str, response: str, refresh_s: float) -> None:
        if (seen := sip_text.seen_from_outside(Wire.parse(response))) and seen != self._seen_as:
            if self._seen_as:
                self._public.ask_again()
            self._seen_as, self._has_moved = seen, True
        else:
            self._note_whether_moved()
        self.servers.worked()
        self._standing.succeeded(detail, refresh_s)

    def _note_whether_moved(self) -> None:
        """A server that has been given up still has its calls, but would not answer news of them."""
        was, self._known_at = self._known_at, (self.target, self._seen_as, self.media_address)
        is_elsewhere = was is not None and was[0] == self.target and was != self._known_at
        self.moves += is_elsewhere or self._was_cut_off or self._lost == self.target
        self._lost, self._was_cut_off = None, False

    def _unanswered(self, waited_s: float) -> None:
        detail = troubles.unreachable(self.servers.hop, "no answer")
        if waited_s > self._standing.patience_s:
            if not self._try_next(detail, 0):  # the wait was pause enough
                self._standing.be_more_patient()
            self._fresh_starts += self.trunk.register
            if self._connection:  # a router may have forgotten it
                self._connection.drop()
        else:
            self._standing.report(False, detail)

    def _unreachable(self, cause: str | None) -> None:
        if self._standing.asked_at is not None:
            self._try_next(troubles.unreachable(self.servers.hop, cause or ""), UNANSWERED_S)

    def _try_next(self, detail: str, longest_wait_s: float) -> bool:
        """True if there is a server that has yet to fail."""
        has_another = self.target is not None and self.servers.fail_over(self.target)
        self._standing.failed(detail, 0 if has_another else longest_wait_s)
        return has_another

    @callback
    def onAuthChallenge(self, asked: pj.OnAuthChallengeParam) -> None:
        source = asked.rdata.srcAddress.rpartition(":")[0]
        if not (self.admits(source) and self._realms.cover(Wire.parse(asked.rdata.wholeMsg))):
            asked.challenge.abandon()

    @callback
    def onIncomingCall(self, invite: pj.OnIncomingCallParam) -> None:
        self._on_call(self, invite)

    @callback
    def onIncomingSubscribe(self, request: pj.OnIncomingSubscribeParam) -> None:
        request.code = pj.PJSIP_SC_FORBIDDEN  # by default anyone may watch our presence
