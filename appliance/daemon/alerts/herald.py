"""Sends each recipient what they are owed, without the outbox or the disk, which may be the trouble."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from appliance.config.alerts import AlertHook
from appliance.config.mail import Mail
from appliance.config.settings import Settings
from appliance.config.templates import render
from appliance.daemon.alerts.cases import Cases
from appliance.daemon.alerts.wording import alert_of
from appliance.language.pack.alerts import alert_words
from appliance.tools.courier import AT_ONCE, NotNowError, pause_after
from appliance.tools.errors import StepError
from appliance.tools.messages import mail, webhook
from appliance.tools.outside import Sender

log = logging.getLogger(__name__)

LONGEST_PAUSE_S = 300

Alert = Mapping[str, Any]
Send = Callable[[Alert], Awaitable[None]]


@dataclass
class _Route:
    """To one recipient, who fails or succeeds alone."""

    sending: asyncio.Task[None] | None = None
    failures: int = 0
    due: float = 0


class Herald:
    def __init__(self, cases: Cases, on_sent: Callable[[], Awaitable[None]]) -> None:
        self._cases, self._on_sent = cases, on_sent
        self._routes: dict[str, _Route] = {}
        self._mail_server = asyncio.Semaphore(AT_ONCE)

    def send_what_is_owed(self, settings: Settings) -> None:
        """In the background."""
        sends = recipients(settings)
        self._cases.close_those_told(sends)
        for recipient, send in sends.items():
            route = self._routes.setdefault(recipient, _Route())
            if not route.sending and route.due <= time.monotonic() and any(self._cases.owed_to(recipient)):
                route.sending = asyncio.create_task(self._tell(recipient, send, route, settings))

    async def finish(self, within_s: float) -> None:
        if tasks := [route.sending for route in self._routes.values() if route.sending]:
            await asyncio.wait(tasks, timeout=within_s)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _tell(self, recipient: str, send: Send, route: _Route, settings: Settings) -> None:
        try:
            async with self._mail_server if "@" in recipient else contextlib.nullcontext():
                while case := next(self._cases.owed_to(recipient), None):
                    state = case.state  # It may change while this is on its way.
                    await _send_unless_refused(send, alert_of(case, settings))
                    case.told[recipient], route.failures = state, 0
                    await self._on_sent()
        except StepError as error:
            route.failures += 1
            asked = error.seconds if isinstance(error, NotNowError) else 0
            pause = max(min(pause_after(route.failures), LONGEST_PAUSE_S), asked and pause_after(1, asked))
            route.due = time.monotonic() + pause
            log.warning("An alert could not be sent: %s. Trying again in %d s.", error, pause)
        finally:
            route.sending = None


async def _send_unless_refused(send: Send, alert: Alert) -> None:
    try:
        await send(alert)
    except StepError as error:
        if error.may_pass:
            raise
        log.error("An alert is given up: %s", error)


def recipients(settings: Settings) -> dict[str, Send]:
    """By address or by a webhook's name, which holds no @."""
    alerts, sends = settings.alerts, dict[str, Send]()
    if settings.mail:
        for address in alerts.addresses(settings.notify):
            sends[address] = partial(_mail, settings.mail, settings.notify.language, address)
    for name, hook in alerts.webhooks.items():
        sends[name] = partial(_post, settings, name, hook)
    return sends if alerts.enabled else {}


async def _mail(server: Mail, language: str, to: str, alert: Alert) -> None:
    words = alert_words(language)
    subject, body = (render(template, {"alert": alert}) for template in (words.subject, words.body))
    message_id = f"<{alert['id']}@{server.sender_address.partition('@')[2]}>"
    is_urgent = alert["state"] == "trouble"
    letter = mail.write(server, to, subject, body, at=alert["at"], message_id=message_id, urgent=is_urgent)
    await mail.send(server, to, letter)


async def _post(settings: Settings, name: str, hook: AlertHook, alert: Alert) -> None:
    sender = Sender(settings.http)
    try:
        await webhook.post(sender, name, hook, f"alert.{alert['state']}", alert)
    finally:
        await sender.close()
