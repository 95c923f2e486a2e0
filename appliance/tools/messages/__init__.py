"""Keeps a caller's message in the inbox, and passes it on by e-mail and webhook."""

import asyncio
import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from appliance.config.directory import Entry
from appliance.config.recipients import NO_MAIL, Recipient, route, still_listed
from appliance.config.settings import Settings
from appliance.config.steps import Message
from appliance.language.pack.mail import mail_words
from appliance.store import clock, messages, outbox
from appliance.store.outbox import Job
from appliance.store.writer import Store
from appliance.tools.courier import Handler
from appliance.tools.errors import StepError
from appliance.tools.messages import mail
from appliance.tools.messages.note import fill_in, filled, one_line
from appliance.tools.messages.webhook import Webhooks

log = logging.getLogger(__name__)

SENT_ON_WITHIN_S = 15  # a caller is waiting


class Messages:
    """A job holds a message and its recipient. Servers, URLs and secrets are looked up at each try."""

    def __init__(self, store: Store, settings: Settings, directories: Mapping[str, Sequence[Entry]]) -> None:
        """`directories` are by agent."""
        self._store, self._settings, self._directories = store, settings, directories
        self._webhooks = Webhooks(settings)
        self.handlers: dict[str, Handler] = {"mail": self._mail, "webhook": self._post}

    async def leave(
        self,
        step: Message,
        values: Mapping[str, Any],
        *,
        agent_id: str,
        call_id: str,
        key: str,
        confirmed: bool = True,
    ) -> None:
        """Returns once the message and its deliveries are on the disk, or else a recipient has taken it.

        The same key again adds nothing.
        """
        chosen = [one_line(filled(name, values) or "") for name in step.chosen_recipients]
        directory = self._directories.get(agent_id, ())
        whom, recipients = route(step.fixed_recipients, chosen, step.urgent, directory, self._settings)
        now = clock.read(self._store.folder).now.astimezone(self._settings.zone)
        message = {
            "id": "msg_" + hashlib.sha256(f"{call_id} {key}".encode()).hexdigest()[:32],
            **fill_in(step, values),
            "to": whom,
            "confirmed": confirmed,
            "at": now.isoformat(timespec="seconds"),
            "agent": agent_id,
            "call_id": call_id,
        }
        # Kept with the job, so that mending `mail.from` does not change a Message-ID.
        domain = self._settings.mail.sender_address.partition("@")[2] if self._settings.mail else "localhost"

        served: list[Recipient] = []

        def keep(db: sqlite3.Connection) -> None:
            if not step.inbox or messages.add(db, message, message["id"]):
                known = {**message, "caller": messages.caller_id(db, call_id)}
                unserved = [each for each in recipients if each not in served]
                _enqueue(db, {"message": known, "domain": domain}, unserved)

        try:
            await self._store.transact(keep)
        except sqlite3.Error as error:
            of_the_call = values["call"] if "call" in values else {}
            caller = of_the_call.get("to" if of_the_call.get("direction") == "outbound" else "from")
            payload = {"message": {**message, "caller": caller or None}, "domain": domain}
            served += await self._send_on(payload, recipients)
            if confirmed and not served:
                raise StepError(f"the message could not be stored: {error}", may_pass=True) from error
            self._store.note(keep)

    async def _send_on(self, payload: Mapping[str, Any], recipients: Sequence[Recipient]) -> list[Recipient]:
        """Past the outbox. Returns those who have taken it."""

        async def is_taken_by(recipient: Recipient) -> bool:
            addressed = {**payload, "recipient": recipient._asdict()}
            job = Job(0, "", recipient.kind, addressed, "running", 1, None, "", destination=recipient.to)
            try:
                await asyncio.wait_for(self.handlers[job.kind](job), SENT_ON_WITHIN_S)
            except (StepError, TimeoutError, sqlite3.Error) as error:
                log.warning("A message was neither stored nor sent on: %s", str(error) or "no answer in time")
                return False
            return True

        taken = await asyncio.gather(*map(is_taken_by, recipients))
        return [recipient for recipient, is_taken in zip(recipients, taken, strict=True) if is_taken]

    async def close(self) -> None:
        await self._webhooks.close()

    async def _mail(self, job: Job) -> None:
        if not (server := self._settings.mail):
            raise StepError(NO_MAIL, may_pass=True)
        message, recipient = job.payload["message"], Recipient(**job.payload["recipient"])
        listed = still_listed(recipient, self._directories.get(message["agent"], ()), self._settings)
        if not listed:
            raise StepError(f"{recipient.to} is no longer listed, and notify.email names nobody else")
        if all(each.to != recipient.to for each in listed):
            await self._store.transact(lambda db: _readdress(db, job, listed))
            return
        words, message_id = (
            mail_words(self._settings.notify.language),
            f"<{message['id']}@{job.payload['domain']}>",
        )
        await mail.send(server, recipient.to, mail.compose(server, words, message, recipient.to, message_id))

    async def _post(self, job: Job) -> None:
        await self._webhooks.post(job.destination, job.payload["message"])


def _readdress(db: sqlite3.Connection, job: Job, recipients: Iterable[Recipient]) -> None:
    """Those who have had the message get no second copy, since their keys are there."""
    outbox.withdraw(db, job.id)
    _enqueue(db, job.payload, recipients)


def _enqueue(db: sqlite3.Connection, payload: Mapping[str, Any], recipients: Iterable[Recipient]) -> None:
    """A job for each, so that each fails or succeeds alone."""
    message = payload["message"]
    for recipient in recipients:
        outbox.enqueue(
            db,
            recipient.kind,
            {**payload, "recipient": recipient._asdict()},
            call_id=message["call_id"],
            key=f"{message['id']} {recipient.kind} {recipient.to}",
            destination=recipient.to if recipient.kind == "webhook" else "",  # all e-mail goes to one server
        )
