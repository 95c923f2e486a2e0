"""The schema of `notify`: who gets the messages that name nobody, and the office's webhooks."""

import base64
import binascii
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, Field, PrivateAttr, SecretStr, ValidationInfo, model_validator

from appliance.config import templates
from appliance.config.base import Id, Section, Several, one_of, refuse
from appliance.config.mail import EmailAddress, Mail
from appliance.config.request import Request
from appliance.config.secret import Secret
from appliance.language.pack import available

__all__ = ["Mail", "Notify", "Webhook"]

Gets = Literal["office", "urgent", "all", "named"]

MESSAGE_FIELDS = (
    *("id", "from", "phone", "text", "to", "subject", "urgent", "confirmed"),
    *("at", "agent", "call_id", "caller", "brief"),
)
_HOW = "make one with: echo whsec_$(openssl rand -base64 32)"


def signing_key(secret: SecretStr) -> bytes:
    """Standard Webhooks writes a key in base64, after `whsec_`."""
    try:
        key = base64.b64decode(secret.get_secret_value().strip().removeprefix("whsec_"), validate=True)
    except binascii.Error, ValueError:
        key = b""
    if not 24 <= len(key) <= 64:
        raise ValueError(f"a webhook's secret is 24 to 64 random bytes in base64; {_HOW}")
    return key


def _signs(secret: SecretStr) -> SecretStr:
    signing_key(secret)
    return secret


class SignedRequest(Request):
    """A request that tells of an event. Its templates see the event's `fields` under the name `about`."""

    about: ClassVar[str]
    fields: ClassVar[tuple[str, ...]]

    secret: Several[Annotated[Secret, AfterValidator(_signs)]] = []  # two, while one replaces the other
    timeout: Annotated[float, Field(gt=0, le=120)] = 20

    _secrets: Mapping[str, str] = PrivateAttr({})

    @property
    def secrets(self) -> Mapping[str, str]:
        """What `secrets` stands for in its templates."""
        return self._secrets

    @property
    def sends_the_event(self) -> bool:
        """Rather than a request that the owner has shaped for someone else's API."""
        return self.body is None and self.form is None and self.method not in ("GET", "HEAD")

    @model_validator(mode="after")
    def _can_be_sent(self, info: ValidationInfo) -> Self:
        self._secrets = (info.context or {}).get("secrets", {})
        names = {self.about: self.fields, "secrets": self._secrets}
        refuse((at, fault) for at, text in self.templates() for fault in templates.faults(text, names))
        if self.sends_the_event and not self.secret:
            raise ValueError(f"'secret' is missing, which lets the receiver trust what it gets; {_HOW}")
        return self


class Webhook(SignedRequest):
    about, fields = "message", MESSAGE_FIELDS

    gets: Annotated[Gets, one_of("choice", *get_args(Gets))] = "office"


class Notify(Section):
    email: Annotated[Several[EmailAddress], Field(max_length=50)] = []
    webhooks: Annotated[dict[Id, Webhook], Field(max_length=50)] = {}
    language: Annotated[str, one_of("language", *available())] = "en"
