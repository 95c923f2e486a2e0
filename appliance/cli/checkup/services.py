"""The mail server, the calendars, and whether anyone would hear of a trouble. Nothing is sent or booked."""

import asyncio
import time

from appliance.cli.checkup.findings import PATIENCE_S, Finding, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.config.calendar_sources import Remote
from appliance.config.mail import Mail
from appliance.config.settings import Settings
from appliance.tools.errors import StepError

WHOLE_EXCHANGE_S = 2 * PATIENCE_S

# The senders are imported in the checks' own processes, where a missing library costs one finding.


async def mail_server(patient: Patient, settings: Settings) -> Findings:
    topic = Topic("mail")
    if not (server := settings.mail):
        yield topic.skipped("no mail server is set, so messages stay in the inbox")
        return
    firsts: list[str | None] = [*dict.fromkeys(settings.notify.email[:1] + settings.alerts.email[:1])]
    for to in firsts or [None]:
        yield (finding := await _rehearse(topic, server, to))
        if finding.state == "failure":  # A wrong password is tried once.
            return


async def _rehearse(topic: Topic, server: Mail, to: str | None) -> Finding:
    from appliance.tools.messages import mail

    remedy = "Check mail.server and mail.port, and that the network lets that port out."
    try:
        async with asyncio.timeout(WHOLE_EXCHANGE_S):
            await mail.rehearse(server, to, PATIENCE_S)
    except TimeoutError:
        return topic.failure(
            f"{server.server}:{server.port} gave no answer in {WHOLE_EXCHANGE_S:g} s", remedy
        )
    except StepError as error:
        is_about_them = to and f"refused {to}" in str(error)
        return topic.failure_of(error, "Check that address and the login." if is_about_them else remedy)
    whom = f" to {to}" if to else ""
    return topic.ok(f"{server.server}:{server.port} would take mail from {server.sender_address}{whom}")


def calendar_sources(settings: Settings) -> dict[Remote, str]:
    """Each once, with what to call it."""
    sources: dict[Remote, str] = {}
    for name, rules in settings.calendars.items():
        for staff in [None, *rules.staff]:
            if remote := rules.source_of(staff):
                sources.setdefault(remote, f"{name} ({staff})" if staff else name)
    return sources


async def calendars(patient: Patient, settings: Settings) -> Findings:
    readings = [_read(remote, name, settings) for remote, name in calendar_sources(settings).items()]
    for finding in await asyncio.gather(*readings) or [Topic("calendar").skipped("none is kept elsewhere")]:
        yield finding


async def _read(remote: Remote, name: str, settings: Settings) -> Finding:
    from appliance.tools.calendars.remote import connect

    topic, source, now = Topic("calendar", name), connect(remote), int(time.time())
    remedy = "Check its url and credentials, and that the service is running."
    try:
        async with asyncio.timeout(WHOLE_EXCHANGE_S):
            await source.events((now, now + 86_400), settings.zone)
    except TimeoutError:
        return topic.failure(f"it gave no answer in {WHOLE_EXCHANGE_S:g} s", remedy)
    except StepError as error:
        return topic.failure_of(error, remedy)
    finally:
        await source.close()
    return topic.ok("it can be read")


async def alerts(patient: Patient, settings: Settings) -> Findings:
    from appliance.daemon.alerts.herald import recipients

    topic = Topic("alerts")
    death = "the heartbeat covers a dead box" if settings.alerts.heartbeat else "no heartbeat is set"
    if told := recipients(settings):
        yield topic.ok(f"they go to {', '.join(told)}; {death}")
    elif not settings.alerts.enabled:
        yield topic.skipped(f"they are turned off; {death}")
    else:
        remedy = "Set mail and notify.email, or alerts.webhooks, in deskbell.yaml."
        yield topic.warning(f"nobody would be told of a trouble; {death}", remedy)
