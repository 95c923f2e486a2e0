"""Posts a message or an alert to a webhook, signed as Standard Webhooks (standardwebhooks.com) describes."""

import base64
import hmac
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx2

from appliance.config.notify import SignedRequest, signing_key
from appliance.config.settings import Settings
from appliance.config.templates import render
from appliance.language.pack.mail import mail_words
from appliance.tools.courier import NotNowError
from appliance.tools.errors import StepError
from appliance.tools.messages.note import one_line
from appliance.tools.outside import Sender, StatusError, prepare


class Webhooks:
    def __init__(self, settings: Settings) -> None:
        self._notify = settings.notify
        self._sender = Sender(settings.http)

    async def post(self, name: str, message: Mapping[str, Any]) -> None:
        if not (webhook := self._notify.webhooks.get(name)):
            raise StepError(f"notify.webhooks no longer has '{name}'")
        brief = one_line(render(mail_words(self._notify.language).brief, {"message": message}))
        await post(self._sender, name, webhook, "message.received", {**message, "brief": brief})

    async def close(self) -> None:
        await self._sender.close()


async def post(
    sender: Sender, name: str, webhook: SignedRequest, event: str, data: Mapping[str, Any]
) -> None:
    """`data` has at least an `id`, and its time in `at`."""
    try:
        await sender.deliver(signed_request(webhook, event, data), webhook.timeout)
    except StatusError as error:
        cause = f"the webhook '{name}': {error}"
        if error.status == httpx2.codes.GONE:
            raise StepError(cause) from None
        raise NotNowError(cause, seconds_to_wait(error.headers.get("Retry-After", ""))) from None
    except StepError as error:  # whatever it is, the receiver or the owner may mend it
        raise StepError(f"the webhook '{name}': {error}", may_pass=True) from None


def signed_request(webhook: SignedRequest, event: str, data: Mapping[str, Any]) -> httpx2.Request:
    if webhook.sends_the_event:
        body = {"type": event, "timestamp": data["at"], "data": "{{" + webhook.about + "}}"}
        webhook = webhook.model_copy(update={"body": body})
    request = prepare(webhook, {webhook.about: data}, webhook.secrets, key=data["id"])
    now = int(time.time())
    request.headers.update({"webhook-id": data["id"], "webhook-timestamp": str(now)})
    if webhook.secret:
        request.headers["webhook-signature"] = " ".join(
            signature(signing_key(secret), data["id"], now, request.content) for secret in webhook.secret
        )
    return request


def signature(key: bytes, id: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def seconds_to_wait(retry_after: str) -> float:
    """Retry-After is a count of seconds or a date. Anything else asks for nothing."""
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    try:
        return max(0, mktime_tz(date) - time.time()) if (date := parsedate_tz(retry_after)) else 0
    except ValueError, OverflowError:
        return 0
