"""Who has the box's ports. It reads the kernel's tables, since binding one could keep a daemon from it."""

import contextlib
import socket
import sys
from collections.abc import Iterator
from ipaddress import IPv6Address, ip_address
from pathlib import Path

from appliance.cli.checkup.findings import Finding, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.config.address import Address
from appliance.config.settings import Settings

RTP_PORTS_A_CALL = 4
_LISTENING = "0A"


async def listening(patient: Patient, settings: Settings) -> Findings:
    sip = settings.sip
    transports = {trunk.transport for trunk in sip.trunks.values()} or {"udp"}
    for protocol in sorted(transports - {"tls"}):
        yield _port(patient, "sip.listen", protocol, sip.listen)
    if "tls" in transports and sip.cert_file:
        yield _port(patient, "sip.tls_port", "tcp", Address(sip.listen.host, sip.tls_port))
    yield _port(patient, "admin.listen", "tcp", settings.admin.listen)
    first, last = sip.rtp_ports
    if last - first + 1 < (needed := RTP_PORTS_A_CALL * settings.max_calls):
        detail = f"{first}-{last} is too few for {settings.max_calls} calls at once"
        yield Topic("ports", "sip.rtp_ports").warning(detail, f"Give it {needed} ports or more.")


def _port(patient: Patient, setting: str, protocol: str, address: Address) -> Finding:
    topic, shown = Topic("ports", setting), f"{protocol.upper()} {address}"
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind((address.host, 0))
    except OSError:
        remedy = f"Check the network, or write 0.0.0.0:{address.port}, which follows the box's address."
        return topic.failure(f"this box has no address {address.host}", remedy)
    if not address.port:
        return topic.ok("any free port")
    if not (inodes := set(_sockets_on(protocol, address))):
        if patient.ready:
            remedy = "See the daemon's log, and check that --config names the office that it runs."
            return topic.warning(f"the daemon is running, but nothing listens on {shown}", remedy)
        return topic.ok(f"{shown} is free")
    holder = _holder(inodes)
    if holder == "deskbell" and patient.has_daemon:
        return topic.ok(f"deskbell listens on {shown}")
    if not holder and patient.has_daemon:
        return topic.skipped(f"{shown} is in use; only root can see whether by deskbell")
    who = "a deskbell with another data folder" if holder == "deskbell" else holder or "another program"
    return topic.failure(f"{shown} is in use by {who}", f"Stop that, or change {setting} in deskbell.yaml.")


def _sockets_on(protocol: str, address: Address) -> Iterator[str]:
    for table in Path("/proc/net").glob(f"{protocol}*"):
        for row in table.read_text().splitlines()[1:] if table.name in (protocol, f"{protocol}6") else ():
            _, local, _, state, _, _, _, _, _, inode, *_ = row.split()
            host, port = local.split(":")
            is_bound = int(port, 16) == address.port and (protocol == "udp" or state == _LISTENING)
            if is_bound and _overlaps(host, address.host):
                yield inode


def _overlaps(hexadecimal: str, wanted: str) -> bool:
    """The kernel writes an address as words of 32 bits, in its own order of bytes."""
    words = (int(hexadecimal[at : at + 8], 16) for at in range(0, len(hexadecimal), 8))
    bound = ip_address(b"".join(word.to_bytes(4, sys.byteorder) for word in words))
    if bound.is_unspecified:
        return True
    ipv4 = bound.ipv4_mapped if isinstance(bound, IPv6Address) else bound
    return ipv4 is not None and wanted in ("0.0.0.0", str(ipv4))


def _holder(inodes: set[str]) -> str | None:
    links = {f"socket:[{inode}]" for inode in inodes}
    for descriptor in Path("/proc").glob("[0-9]*/fd/*"):
        with contextlib.suppress(OSError):  # It has closed, or is another user's.
            if str(descriptor.readlink()) in links:
                process = descriptor.parent.parent
                if b"\0-m\0appliance." in (process / "cmdline").read_bytes():
                    return "deskbell"
                return f"{(process / 'comm').read_text(errors='replace').strip()} (process {process.name})"
    return None
