"""What is known of the box before the checks begin: its office, as far as that loads, and its daemon."""

import contextlib
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, RootModel, SecretStr

from appliance import paths
from appliance.cli.checkup.apart import side_by_side
from appliance.cli.checkup.findings import PATIENCE_S, Finding, Topic
from appliance.cli.office import office_at
from appliance.config.document import Document
from appliance.config.office import SETTINGS_FILE, Office
from appliance.config.request import Request
from appliance.config.settings import Settings
from appliance.control.client import NoDaemonError, ask
from appliance.engines.catalog import ids_by_role
from appliance.errors import DeskbellError
from appliance.setup.service import layout

Status = dict[str, Any]


@dataclass
class Patient:
    data: Path
    office: Office | None = None
    settings: Settings | None = None  # also where only an agent's file has a mistake
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    has_daemon: bool = False
    status: Status | None = None  # from a daemon that answers

    @property
    def ready(self) -> Status | None:
        """The status, once it says something of the trunks and the engines."""
        return self.status if self.status and self.status["ready"] else None

    def everything_secret(self) -> list[str]:
        return [*self.secrets.values(), *_secrets_in(self.settings)]


def admit(folder: Path, data: Path) -> tuple[Patient, list[Finding]]:
    patient = Patient(data)
    findings = list(_ask_the_daemon(patient))
    in_use = Path(patient.status["office"]) if patient.status else folder
    if folder is paths.STARTER_OFFICE:  # No office was named.
        folder = in_use
    elif folder.resolve() != in_use.resolve():
        detail = f"the daemon answers with the office in {in_use}, and not with this one"
        findings.append(Topic("office").warning(detail, "To check that one, name it with --config."))
    return patient, [*findings, *_read_the_office(patient, folder)]


def _ask_the_daemon(patient: Patient) -> Iterator[Finding]:
    topic, [answer] = Topic("daemon"), side_by_side([partial(_status, patient.data)], 2 * PATIENCE_S)
    patient.status = status = next(iter(answer.results), None)
    patient.has_daemon = bool(status or answer.fault)
    if answer.fault:
        remedy = "Run this as the daemon's user. If you did, see `journalctl -u deskbell`, and restart it."
        yield topic.failure(f"cannot be asked: {answer.fault}", remedy)
    elif not status:
        remedy = "Start it with `systemctl start deskbell` or `deskbell run`, or name its folder with --data."
        report = (
            topic.failure if patient.data == layout.DATA else topic.warning
        )  # an installed box's must run
        yield report(f"not running on {patient.data}, so no call is answered", remedy)
    elif status["draining"] or not status["ready"]:
        remedy = "Run this again in a minute. If nothing has changed, see `journalctl -u deskbell`."
        yield topic.warning(f"{'stopping' if status['draining'] else 'starting'}, and takes no calls", remedy)
    else:
        yield topic.ok(f"running; calls in progress: {len(status['calls'])}")


async def _status(data: Path) -> AsyncIterator[Status]:
    with contextlib.suppress(NoDaemonError):
        yield ask(data, "status")


def _read_the_office(patient: Patient, folder: Path) -> Iterator[Finding]:
    topic, remedy = Topic("office"), "Put that right. `deskbell check` validates the files."
    try:
        office = patient.office = office_at(folder)
    except (DeskbellError, OSError) as error:
        _read_the_settings_alone(patient, folder)
        yield topic.failure(str(error), remedy)
        if not patient.settings:
            yield topic.skipped("the trunks, ports, mail and calendars are checked once that is right")
        return
    patient.settings, patient.secrets = office.settings, office.secrets
    if patient.status and patient.status["fault"]:
        yield topic.failure(patient.status["fault"], "Put that right, and run `deskbell reload`.")
    else:
        yield topic.ok(f"{folder} is valid")
    if office.warnings:
        yield topic.warning("\n".join(map(str, sorted(set(office.warnings)))), "Make sure that it is meant.")


def _read_the_settings_alone(patient: Patient, folder: Path) -> None:
    with contextlib.suppress(DeskbellError, OSError):
        patient.secrets = Document(folder / "secrets.yaml").validate(RootModel[dict[str, str]]).root
    with contextlib.suppress(DeskbellError, OSError):
        context = {"models": ids_by_role(), "secrets": patient.secrets, "folder": folder}
        patient.settings = Document(folder / SETTINGS_FILE).validate(Settings, context)


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, Request):
        yield from value.credentials()
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel):
        yield from _secrets_in(vars(value))
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _secrets_in(part)
