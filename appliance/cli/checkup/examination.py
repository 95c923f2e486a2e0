"""Chooses the checks that suit the office, runs them, and puts what they find in order."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from appliance.cli.checkup import clock, devices, engines, memory, names, ports, services, storage, trunks
from appliance.cli.checkup.apart import side_by_side
from appliance.cli.checkup.findings import Check, Finding, Topic
from appliance.cli.checkup.patient import Patient, admit
from appliance.tools.outside.scrubber import Scrubber

WITHIN_S = 60  # Each server has its own, shorter limit. This is for a disk or a driver that hangs.
ORDER = (
    *("office", "daemon", "models", "engine", "device", "memory", "disk", "records", "outbox", "backup"),
    *("clock", "ports", "dns", "nat", "trunk", "mail", "calendar", "alerts"),
)


def examine(folder: Path, data: Path) -> list[Finding]:
    patient, findings = admit(folder, data)
    topics, checks = zip(*_checks(patient), strict=True)
    for topic, outcome in zip(topics, side_by_side(checks, WITHIN_S), strict=True):
        findings += outcome.results
        if outcome.fault:
            remedy = "Run this again. If it is the same, run `deskbell setup`, and see `dmesg` for the disk."
            findings.append(topic.failure(f"cannot be checked: {outcome.fault}", remedy))
    scrubber = Scrubber(patient.everything_secret())
    return [
        each._replace(detail=scrubber.text(each.detail), remedy=each.remedy and scrubber.text(each.remedy))
        for each in sorted(dict.fromkeys(findings), key=lambda each: ORDER.index(each.check))
    ]


def _checks(patient: Patient) -> Iterator[tuple[Topic, Check]]:
    of_the_box = {
        "models": engines.models,
        "engine": engines.builds,
        "device": devices.in_use,
        "memory": memory.enough,
        "disk": storage.disk,
        "backup": storage.backup,
        "clock": clock.own,
    }
    yield from ((Topic(name), partial(check, patient)) for name, check in of_the_box.items())
    yield Topic("engine"), partial(engines.answering, patient)
    if not (settings := patient.settings):
        return
    of_the_office = {
        "ports": ports.listening,
        "dns": names.look_ups,
        "nat": trunks.by_stun,
        "trunk": trunks.each_trunk,
        "mail": services.mail_server,
        "calendar": services.calendars,
        "alerts": services.alerts,
    }
    yield from ((Topic(name), partial(check, patient, settings)) for name, check in of_the_office.items())
