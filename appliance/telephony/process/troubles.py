"""Why a trunk does not work, each in plain words and with its remedy."""

from datetime import UTC, datetime

import pjsua2 as pj

from appliance.telephony.process.addresses import Hop
from appliance.telephony.uris import printable

LOGIN_REFUSALS = (pj.PJSIP_SC_UNAUTHORIZED, pj.PJSIP_SC_FORBIDDEN, pj.PJSIP_SC_PROXY_AUTHENTICATION_REQUIRED)

# pj_ssl_cert_verify_flag_t
_OUT_OF_DATE = 1 << 2
_OTHER_NAME = 1 << 30
_NAMES_SHOWN = 4


def unresolved(hop: Hop) -> str:
    return f"the name {hop.host} cannot be resolved; check its spelling, and the box's network and DNS"


def no_such_address(host: str) -> str:
    return f"the box does not have the address {host} yet; check its network, or change sip.listen"


def unreachable(hop: Hop, cause: str) -> str:
    cause = printable(cause).partition(" (")[0]  # PJSIP adds the constant's name
    return (
        f"{hop} is unreachable over {hop.transport.upper()}: {cause};"
        " check the trunk's server, port and transport, and the firewall"
    )


def refused(server: str, status: int, reason: str) -> str:
    if status in LOGIN_REFUSALS:
        return (
            f"{server} refused the user name or password ({status});"
            " check the trunk's username, password and auth_id"
        )
    if status == pj.PJSIP_SC_NOT_FOUND:
        return f"{server} does not know this account ({status}); check the trunk's username and domain"
    if status // 100 == 3:
        return (
            f"{server} redirects ({status}), which is never followed; ask the provider for the right server"
        )
    return f"{server} answered {status} {printable(reason)}; if it goes on, ask the provider why"


def certificate_fault(name: str, tls: pj.TlsInfo) -> str | None:
    """PJSIP's verdict, except that it refuses the wildcards which large providers use."""
    certificate, status = tls.remoteCertInfo, tls.verifyStatus
    if certificate.isEmpty() or status & ~(_OUT_OF_DATE | _OTHER_NAME):
        return (
            f"the certificate of {name} is not trusted;"
            " if it is your own PBX's, put its authority's certificate in the trunk's ca_file"
        )
    if status & _OUT_OF_DATE:
        start, end = (
            datetime.fromtimestamp(at.sec, UTC) for at in (certificate.validityStart, certificate.validityEnd)
        )
        return (
            f"the certificate of {name} has expired or is not yet valid ({start:%Y-%m-%d} to {end:%Y-%m-%d});"
            " check the box's clock, or have the certificate renewed"
        )
    names = [printable(each.name).lower() for each in certificate.subjectAltName]
    if status & _OTHER_NAME and not _wildcard_covers(name, names):
        shown = ", ".join(names[:_NAMES_SHOWN]) or printable(certificate.subjectCn)
        return f"the certificate of {name} is for another name ({shown}); use that name as the trunk's server"
    return None


def _wildcard_covers(name: str, names: list[str]) -> bool:
    """A wildcard stands for one whole label, and never for a part of an address (RFC 9525)."""
    parent = name.lower().partition(".")[2]
    return "." in parent and not parent[-1].isdigit() and f"*.{parent}" in names
