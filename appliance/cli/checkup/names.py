"""Looks up each host that the office names, as the daemon would. None is shown, since it may be a secret."""

import asyncio
import socket
from collections.abc import Callable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

from appliance.cli.checkup.engines import lineups
from appliance.cli.checkup.findings import PATIENCE_S, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.cli.checkup.services import calendar_sources
from appliance.config.engines import Server
from appliance.config.settings import Settings
from appliance.config.steps import Http
from appliance.config.url import Url
from appliance.telephony.process.addresses import Hop, is_address

LookUp = Callable[[], Sized]


async def look_ups(patient: Patient, settings: Settings) -> Findings:
    wanted: dict[str, LookUp] = {}
    for name, trunk in settings.sip.trunks.items():
        if not (hop := Hop.parse(trunk.proxy or trunk.server, trunk.transport)).literal:
            wanted[f"trunk {name}"] = hop.locate
    for setting, host in _hosts(patient, settings):
        if not is_address(host) and ":" not in host:
            wanted[setting] = partial(socket.getaddrinfo, host, None)
    if not wanted:
        yield Topic("dns").skipped("the office names no host that needs looking up")
        return
    pool = ThreadPoolExecutor(len(wanted))  # Each may hang, and must keep no other waiting.
    faults = dict(
        zip(wanted, await asyncio.gather(*(_fault(pool, it) for it in wanted.values())), strict=True)
    )
    remedy = "Check its spelling."
    if all(faults.values()):
        remedy = "Check the box's cable and its name servers (`resolvectl status`), and the spelling."
    for setting, fault in faults.items():
        if fault:
            yield Topic("dns", setting).failure(fault, remedy)
    if found := [setting for setting, fault in faults.items() if not fault]:
        yield Topic("dns").ok(f"found the host of {', '.join(found)}")


async def _fault(pool: ThreadPoolExecutor, look_up: LookUp) -> str | None:
    try:
        found = await asyncio.wait_for(asyncio.wrap_future(pool.submit(look_up)), PATIENCE_S)
    except TimeoutError:
        return f"the name server gave no answer in {PATIENCE_S:g} s"
    except OSError, UnicodeError:
        found = ()
    return None if found else "its host's name cannot be resolved"


def _hosts(patient: Patient, settings: Settings) -> Iterator[tuple[str, str]]:
    if settings.sip.stun:
        yield "sip.stun", settings.sip.stun.partition(":")[0]
    if settings.mail:
        yield "mail.server", settings.mail.server
    yield from ((setting, urlsplit(url).hostname or "") for setting, url in _urls(patient, settings))
    for name, webhook in settings.notify.webhooks.items():
        yield f"notify.webhooks.{name}", Url.parse(webhook.url, patient.secrets).host
    for name, hook in settings.alerts.webhooks.items():
        yield f"alerts.webhooks.{name}", Url.parse(hook.url, patient.secrets).host
    for agent_id, agent in patient.office.agents.items() if patient.office else ():
        for name, tool in agent.tools.items():
            hosts = dict.fromkeys(Url.parse(step.url, patient.secrets).host for step in tool.steps_of(Http))
            for number, host in enumerate(hosts, start=1):
                yield f"tool {name} of {agent_id}" + f" (host {number})" * (len(hosts) > 1), host


def _urls(patient: Patient, settings: Settings) -> Iterator[tuple[str, str]]:
    yield from ((f"calendar {name}", remote.url) for remote, name in calendar_sources(settings).items())
    for each in lineups(patient):
        for source in (*each.stt, *each.tts, *each.llm, *each.others):
            if isinstance(source, Server):
                yield f"engine at {urlsplit(source.url).netloc}", source.url
    if settings.alerts.heartbeat:
        yield "alerts.heartbeat", settings.alerts.heartbeat.get_secret_value()
