"""Each trunk, and how the box looks from where the trunk stands."""

import asyncio
import os
import ssl
from dataclasses import dataclass
from pathlib import Path

from appliance.cli.checkup import clock
from appliance.cli.checkup.findings import PATIENCE_S, Finding, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.cli.checkup.sip_probe import reaching, status_of
from appliance.config.office import Office
from appliance.config.settings import Settings
from appliance.config.sip import Sip
from appliance.daemon.phone.trunks import start_message
from appliance.telephony.headers import Wire
from appliance.telephony.process.addresses import Hop, Target
from appliance.telephony.process.sip_text import seen_from_outside
from appliance.telephony.process.stun import PublicAddress
from appliance.telephony.trunk import Trunk

MOST_SERVERS_TRIED = 2
CHECK_THE_WAY = "Check the trunk's server, port and transport, and the firewall."


@dataclass(frozen=True)
class Answer:
    response: Wire
    server: Target
    local: Target


class NoAnswerError(Exception):
    """A cause, and its remedy."""


async def each_trunk(patient: Patient, settings: Settings) -> Findings:
    if not settings.sip.trunks:
        remedy = "Connect one on the web page, or fill in sip.trunks in deskbell.yaml."
        yield Topic("trunk").warning("none is set, so no call can arrive", remedy)
    trunks = start_message(Office(Path(), settings, agents={}, libraries={})).trunks
    for findings in await asyncio.gather(*(_examine(trunk, patient, settings.sip) for trunk in trunks)):
        for finding in findings:
            yield finding


async def _examine(trunk: Trunk, patient: Patient, sip: Sip) -> list[Finding]:
    """A daemon's word counts for more than a probe's, and spares the trunk another login."""
    topic = Topic("trunk", trunk.name)
    reports = {each["name"]: each for each in patient.ready["trunks"]} if patient.ready else {}
    known = None
    if report := reports.get(trunk.name):
        detail = report["detail"]
        known = topic.ok(detail) if report["registered"] else topic.failure_of(detail, CHECK_THE_WAY)
    logs_in = trunk.register and not known
    try:
        answer = await _ask(trunk, logs_in)
    except NoAnswerError as error:
        unseen = Topic("nat", trunk.name).skipped("the trunk did not say how it sees the box")
        return [known or topic.failure(*error.args), unseen]
    return [
        known or _judged(topic, trunk, answer.response, logs_in),
        nat(trunk, sip, answer),
        *clock.beside(trunk.server, answer.response.header("date")),
    ]


async def _ask(trunk: Trunk, logs_in: bool) -> Answer:
    hop = Hop.parse(trunk.proxy or trunk.server, trunk.transport)
    try:
        targets = await asyncio.wait_for(asyncio.to_thread(hop.locate), PATIENCE_S)
    except TimeoutError:
        targets = []
    fault = NoAnswerError(f"the name {hop.host} cannot be resolved", "Check its spelling, and the box's DNS.")
    for target in targets[:MOST_SERVERS_TRIED]:
        try:
            async with asyncio.timeout(PATIENCE_S), reaching(trunk, hop, target) as probe:
                return Answer(await (probe.log_in() if logs_in else probe.options()), target, probe.local)
        except ssl.SSLCertVerificationError as error:
            remedy = "Check the box's clock and the server's name. Your own PBX's authority goes in ca_file."
            fault = NoAnswerError(
                f"the certificate of {hop.host} is not trusted: {error.verify_message}", remedy
            )
        except OSError as error:
            fault = NoAnswerError(
                f"{hop} is unreachable over {hop.transport.upper()}: {_cause(error)}", CHECK_THE_WAY
            )
    raise fault


def _cause(error: OSError) -> str:
    if isinstance(error, ssl.SSLError):
        return "it does not speak TLS there"
    return os.strerror(error.errno) if error.errno else str(error) or f"no answer in {PATIENCE_S:g} s"


def _judged(topic: Topic, trunk: Trunk, response: Wire, logs_in: bool) -> Finding:
    status, server = status_of(response), trunk.server
    answered = f"{server} answered {response.first_line.partition(' ')[2][:80]}"
    if status == 503:
        return topic.failure(answered, "If it goes on, ask the provider why.")
    if not logs_in:  # Many servers refuse OPTIONS, which shows as well as a 200 that they are there.
        return topic.ok(f"{server} is reachable")
    if status // 100 == 2:
        return topic.ok(f"{server} accepts the login")
    if status in (401, 403, 407):
        detail = f"{server} refused the user name or password ({status})"
        return topic.failure(detail, "Check the trunk's username, password and auth_id.")
    if status == 404:
        return topic.failure(f"{server} does not know this account (404)", "Check its username and domain.")
    # A server may take a real registration and not this kind.
    return topic.warning(answered, "Start the daemon and run this again, to see whether it registers.")


def nat(trunk: Trunk, sip: Sip, answer: Answer) -> Finding:
    topic, local = Topic("nat", trunk.name), answer.local.address
    seen = (seen_from_outside(answer.response) or answer.local).address
    if sip.public_address and not answer.server.is_nearby and seen not in (local, sip.public_address):
        detail = f"the trunk sees the box as {seen}, but sip.public_address is {sip.public_address}"
        return topic.failure(detail, "Correct it. For an address that changes, use sip.stun in its place.")
    if seen == local:
        return topic.ok(f"the trunk reports no NAT between it and {local}")
    detail = f"the box is {local}, behind a router that the trunk sees as {seen}"
    if trunk.register or sip.public_address or sip.stun:
        return topic.ok(detail)
    ports = "{} {} and UDP {}-{}".format(
        "UDP" if trunk.transport == "udp" else "TCP",
        sip.tls_port if trunk.transport == "tls" else sip.listen.port,
        *sip.rtp_ports,
    )
    remedy = f"Have the router forward {ports} to the box, and set sip.public_address to {seen}."
    return topic.warning(f"{detail}, and no registration opens the way for calls", remedy)


async def by_stun(patient: Patient, settings: Settings) -> Findings:
    if not (server := settings.sip.stun):
        return
    topic, public = Topic("nat", "sip.stun"), PublicAddress("", server)
    for _ in range(int(PATIENCE_S * 20)):
        await asyncio.sleep(0.05)
        if public.address:
            yield topic.ok(f"{server} sees the office as {public.address}")
            return
    remedy = "Check its name and port, and that the router lets UDP out."
    yield topic.failure(f"{server} gave no answer in {PATIENCE_S:g} s", remedy)
