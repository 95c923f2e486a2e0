"""The schema of `alerts`: who is told when the box is in trouble, and the heartbeat that covers its death."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from appliance.config.base import Id, Seconds, Section, Several, Text
from appliance.config.document import Location
from appliance.config.http import HttpSettings
from appliance.config.mail import EmailAddress
from appliance.config.notify import Notify, SignedRequest
from appliance.config.recipients import NO_MAIL
from appliance.config.request import Request
from appliance.config.secret import Secret
from appliance.config.url import Url

ALERT_FIELDS = (
    *("id", "box", "kind", "subject", "state", "summary", "detail", "remedy"),
    *("since", "until", "at", "brief"),
)
# The address stays a secret's value, which no error quotes.
HEARTBEAT = Request.model_construct(url="{{secrets.heartbeat}}")


def _address(given: SecretStr) -> SecretStr:
    if "{{" in given.get_secret_value():
        raise ValueError("a secret cannot be a part of this URL; put the whole URL in secrets.yaml")
    Url.parse(HEARTBEAT.url, {"heartbeat": given.get_secret_value()})
    return SecretStr(given.get_secret_value().strip())


class AlertHook(SignedRequest):
    about, fields = "alert", ALERT_FIELDS


class Alerts(Section):
    enabled: bool = True
    email: Annotated[Several[EmailAddress], Field(max_length=50)] = []
    webhooks: Annotated[dict[Id, AlertHook], Field(max_length=50)] = {}
    heartbeat: Annotated[Secret, AfterValidator(_address)] | None = None
    after: Seconds = 120
    box: Annotated[Text, Field(max_length=60)] | None = None

    def addresses(self, notify: Notify) -> list[str]:
        return self.email or notify.email

    def faults(self, has_mail: bool, http: HttpSettings | None) -> Iterator[tuple[Location, str]]:
        if self.email and not has_mail:
            yield ("email",), NO_MAIL
        for name, webhook in self.webhooks.items():
            for at, cause in webhook.url_faults(webhook.secrets, http):
                yield ("webhooks", name, *at), cause
        if self.heartbeat:
            for _, cause in HEARTBEAT.url_faults({"heartbeat": self.heartbeat.get_secret_value()}, http):
                yield ("heartbeat",), cause
