"""The schema of deskbell.yaml."""

import zoneinfo
from functools import cached_property
from typing import Annotated, Literal

import phonenumbers
from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from appliance.config.admin import Admin
from appliance.config.alerts import Alerts
from appliance.config.base import Id, Section, Several, Text, one_of, refuse, shorthand
from appliance.config.calendar import CalendarRules
from appliance.config.callers import Blocked, Blocklist, blocked_as
from appliance.config.dialling import Dial
from appliance.config.directory import dialable
from appliance.config.engines import Engines
from appliance.config.http import HttpSettings
from appliance.config.notify import Mail, Notify
from appliance.config.sip import Sip
from appliance.config.widget import Widget
from appliance.config.zones import TimeZone
from appliance.setup import hardware

PROFILES = ("auto", "small", "standard", "gpu")

MOST_CALLS = 30


def _country(given: str) -> str:
    code = {"UK": "GB", "USA": "US"}.get(given.upper(), given.upper())
    if code not in phonenumbers.SUPPORTED_REGIONS:
        raise ValueError(f"unknown country '{given}'; use its two-letter code, such as US or GB")
    return code


Country = Annotated[Text, AfterValidator(_country)]


class Settings(Section):
    misplaced = dict.fromkeys(("record", "ambience"), "it is for each agent, and goes in the agent's file")

    timezone: TimeZone
    country: Country
    emergency_number: Annotated[str, Field(pattern=r"^[0-9]{2,6}$")] | None = None
    sip: Sip = Sip()
    dial: Annotated[Dial, shorthand("allow", or_list=True)] = Dial()
    admin: Admin = Admin()
    widget: Widget = Widget()
    engines: Engines = Engines()
    http: HttpSettings = HttpSettings()
    mail: Mail | None = None
    notify: Notify = Notify()
    alerts: Alerts = Alerts()
    calendars: dict[Id, CalendarRules] = {}
    block: Annotated[Several[Blocked], Field(max_length=100_000)] = []
    fallback: Text | None = None
    profile: Annotated[Literal["auto", hardware.ProfileName], one_of("profile", *PROFILES)] = "auto"
    max_calls: Annotated[int, Field(ge=1, le=MOST_CALLS)] = Field(
        default_factory=lambda: hardware.detect().profile().max_calls
    )
    when_full: Annotated[Literal["message", "reject"], one_of("choice", "message", "reject")] = "message"
    keep_recordings_days: Annotated[int, Field(ge=1, le=36_500)] = 30
    keep_calls_days: Annotated[int, Field(ge=1, le=36_500)] | None = None

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.timezone)

    @property
    def hardware_profile(self) -> hardware.Profile:
        return hardware.detect().profile(self.profile)

    @property
    def hardware_in_words(self) -> str:
        return f"The hardware profile is {self.hardware_profile}. Calls at once: {self.max_calls}"

    @cached_property
    def blocklist(self) -> Blocklist:
        return Blocklist(blocked_as(entry, self.country) for entry in self.block)

    @field_validator("dial")
    @classmethod
    def _in_this_country(cls, given: Dial, info: ValidationInfo) -> Dial:
        return given.in_country(info.data.get("country", "US"), info.data.get("emergency_number"))

    @field_validator("alerts")
    @classmethod
    def _can_be_sent(cls, given: Alerts, info: ValidationInfo) -> Alerts:
        # A setting that is absent here has a mistake of its own.
        refuse(given.faults(info.data.get("mail", True) is not None, info.data.get("http")))
        return given

    @field_validator("fallback")
    @classmethod
    def _can_be_dialled(cls, given: str, info: ValidationInfo) -> str:
        return dialable(given, info.data.get("country", "US"))

    @field_validator("block")
    @classmethod
    def _are_numbers(cls, given: list[str], info: ValidationInfo) -> list[str]:
        faults = []
        for index, entry in enumerate(given):
            try:
                blocked_as(entry, info.data.get("country", "US"))
            except ValueError:
                cause = f"'{entry}' should be a number, the start of one as in +1312555*, or 'withheld'"
                faults.append(((index,), cause))
        refuse(faults)
        return given
