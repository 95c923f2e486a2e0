"""A trunk's settings in PJSIP's terms."""

import zlib
from typing import NamedTuple

import pjsua2 as pj

from appliance.telephony.process.addresses import Target, own_address_towards
from appliance.telephony.process.listeners import Listener
from appliance.telephony.trunk import Network, Trunk
from appliance.telephony.uris import address_of

SESSION_S = 1800
KEEP_ALIVE_S = 15  # routers forget a silent UDP flow after 30 s

_SRTP_USE = {
    "required": pj.PJMEDIA_SRTP_MANDATORY,
    "optional": pj.PJMEDIA_SRTP_OPTIONAL,
    "off": pj.PJMEDIA_SRTP_DISABLED,
}


def account_config(trunk: Trunk, listener: Listener, network: Network) -> pj.AccountConfig:
    """All but the addresses, which are known only once the trunk's name has been looked up."""
    config = pj.AccountConfig()
    config.idUri = address_of(trunk.username, trunk.domain or trunk.server)

    sip = config.sipConfig
    sip.authCreds.append(pj.AuthCredInfo("digest", "*", trunk.auth_id or trunk.username, 0, trunk.password))
    sip.transportId = listener.id  # also keeps PJSIP from trying TCP for a long message
    sip.contactUriParams = f";line={line_of(trunk)}"

    if trunk.register:
        config.regConfig.registrarUri = registrar_of(trunk)
    config.regConfig.registerOnAdd = False
    config.regConfig.disableRegOnModify = True
    config.regConfig.retryIntervalSec = 0

    config.callConfig.timerUse = pj.PJSUA_SIP_TIMER_OPTIONAL
    config.callConfig.timerSessExpiresSec = SESSION_S

    nat = config.natConfig
    nat.udpKaIntervalSec = KEEP_ALIVE_S
    nat.sipOutboundUse = False  # it would turn off the rewriting of Contact
    nat.contactUseSrcPort = False  # it would look the server's name up on PJSIP's thread

    media = config.mediaConfig
    media.srtpUse = _SRTP_USE[trunk.srtp]
    media.srtpSecureSignaling = 0  # SRTP without TLS is only ever the owner's choice
    if trunk.transport == "udp":  # a key for every suite would not fit a packet
        suite = pj.SrtpCrypto()
        suite.name, suite.flags = "AES_CM_128_HMAC_SHA1_80", 0
        media.srtpOpt.cryptos.append(suite)

    # RTP takes an even port, and RTCP the next.
    first, last = network.rtp_ports
    rtp = media.transportConfig
    rtp.boundAddress = listener.host
    rtp.port = first + first % 2
    rtp.portRange, rtp.randomizePort = last - 1 - rtp.port, True
    return config


class OwnAddresses(NamedTuple):
    """Where a server is told to reach the box."""

    contact: str  # empty leaves it to PJSIP
    rewriting: int  # of the Contact, to what the registrar sees: 0 never, 1 through NAT, 2 always
    media: str

    def put_in(self, config: pj.AccountConfig) -> None:
        config.sipConfig.contactForced = self.contact
        config.natConfig.contactRewriteUse = self.rewriting
        config.mediaConfig.transportConfig.publicAddress = self.media


def own_addresses(
    trunk: Trunk, listener: Listener, server: Target, public: str, seen_as: Target | None
) -> OwnAddresses:
    """The owner's public address counts first, then how the server sees the box, then the route to it."""
    local = own_address_towards(server, listener.host)
    named = "" if server.is_nearby else public
    seen = seen_as if seen_as and not named else Target(named or local, 0)
    is_udp = trunk.transport == "udp"

    def contact(address: str, port: int) -> str:
        return address_of(trunk.username, f"{address}:{port}{transport_of(trunk)};line={line_of(trunk)}")

    if trunk.register and not is_udp:
        return OwnAddresses("", 2, seen.address)  # calls come down the connection, whatever its port
    # PJSIP rewrites the Contact that it registers, but a re-INVITE gets this one as it stands.
    ours = contact(seen.address, (is_udp and seen.port) or listener.port)
    return OwnAddresses(ours, int(trunk.register and not named), seen.address)


def registrar_of(trunk: Trunk) -> str:
    """A proxy needs the server's name to pass the request on."""
    return f"sip:{trunk.server if trunk.proxy else trunk.domain or trunk.server}{transport_of(trunk)}"


def transport_of(trunk: Trunk) -> str:
    return "" if trunk.transport == "udp" else f";transport={trunk.transport}"


def line_of(trunk: Trunk) -> str:
    """Marks the Contact, so that a call to it names its trunk. The same after a restart."""
    return f"{zlib.crc32(trunk.name.encode()):x}"
