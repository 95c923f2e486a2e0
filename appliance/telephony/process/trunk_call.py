"""What a call owes to its trunk's settings: the codecs, whose sound it takes, and its connection."""

# ruff: noqa: N802 (PJSIP names the callbacks)

import socket
from ipaddress import IPv4Network

import pjsua2 as pj

from appliance.telephony.process import sip_text
from appliance.telephony.process.account import Account
from appliance.telephony.process.addresses import is_address
from appliance.telephony.process.options import options
from appliance.telephony.process.socket_filter import admit_only, discard_queued, sockets_on
from appliance.telephony.process.swig import callback

RETRY_S = 1


class TrunkCall(pj.Call):  # type: ignore[misc]
    """PJSIP sends its RTP to wherever RTP comes from. That gets through NAT, but would let a stranger take
    a call's sound with a few packets, so only the trunk and the address in its SDP can reach the ports.
    """

    def __init__(self, account: Account, slot: int = pj.PJSUA_INVALID_ID) -> None:
        super().__init__(account, slot)
        self.__account = account
        self.__ports: list[int] = []
        self.__peers: list[str] = []
        self.__moves = account.moves
        self.__next_try_at = 0.0

    def follow_trunk(self, now: float) -> None:
        """Once the box has moved, a re-INVITE tells the far end where to send its sound and its BYE."""
        if self.__moves != self.__account.moves and now >= self.__next_try_at:
            refresh = options()
            refresh.opt.flag = pj.PJSUA_CALL_UPDATE_CONTACT | pj.PJSUA_CALL_UPDATE_VIA
            try:
                self.reinvite(refresh)
                self.__moves = self.__account.moves
            except pj.Error:  # another is under way
                self.__next_try_at = now + RETRY_S

    @callback
    def onCallSdpCreated(self, created: pj.OnCallSdpCreatedParam) -> None:
        ours = sip_text.with_address(created.sdp.wholeSdp, self.__account.media_address)
        created.sdp.wholeSdp = sip_text.with_codecs(sip_text.trimmed(ours), self.__account.trunk.codecs)
        ports = [port + rtcp for port in sip_text.audio_ports(ours) for rtcp in (0, 1)]
        if ports != self.__ports:
            self.__ports = ports
            self.__peers += sip_text.media_addresses(created.remSdp.wholeSdp)
            self.__guard(just_opened=True)

    @callback
    def onStreamPreCreate(self, stream: pj.OnStreamPreCreateParam) -> None:
        info = stream.streamInfo
        hosts = (address.rpartition(":")[0] for address in (info.remoteRtpAddress, info.remoteRtcpAddress))
        self.__peers = list(filter(is_address, hosts))
        self.__guard(just_opened=False)

    def __guard(self, *, just_opened: bool) -> None:
        networks = [*self.__account.networks, *map(IPv4Network, self.__peers)]
        for sock in sockets_on(socket.SOCK_DGRAM, *self.__ports):
            admit_only(sock, networks)
            if just_opened:
                discard_queued(sock)
