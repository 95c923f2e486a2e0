"""The disk, the records, the outbox and the last backup."""

import re
import shutil
import time
from pathlib import Path

from appliance.cli.checkup.findings import Finding, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.language.pack.alerts import alert_words
from appliance.setup.service import backups, layout
from appliance.store import database, vitals
from appliance.store.backup.saving import SUFFIX

OLDEST_BACKUP_HOURS = 48


async def disk(patient: Patient) -> Findings:
    folder, reading = vitals.nearest_folder(patient.data), vitals.disk(patient.data)
    if reading.fault:
        yield _failure(reading)
    else:
        yield Topic("disk").ok(f"{vitals.in_units(shutil.disk_usage(folder).free)} is free in {folder}")
    if (patient.data / database.FILE_NAME).exists():
        troubles = [_failure(each) for each in vitals.records(patient.data) if each.fault]
        for finding in troubles or [Topic("outbox").ok("nothing is stuck")]:
            yield finding


def _failure(reading: vitals.Reading) -> Finding:
    topic = Topic("outbox" if reading.kind == "given_up" else reading.kind, reading.subject)
    return topic.failure(reading.fault or "", alert_words("en").kinds[reading.kind].remedy)


async def backup(patient: Patient) -> Findings:
    topic = Topic("backup")
    if patient.data != layout.DATA:
        yield topic.skipped("only an installed box makes nightly backups")
        return
    folder, remedy = _backup_folder(), "See `journalctl -u deskbell-backup`, and start that unit."
    made = [path.stat().st_mtime for path in folder.glob(f"deskbell-*{SUFFIX}")]
    if not made:
        yield topic.warning(f"there is none in {folder}", remedy)
        return
    # One from the future was made by a clock that was wrong, and tells nothing.
    ages = [hours for moment in made if (hours := (time.time() - moment) / 3600) > -1]
    if not ages:
        yield topic.warning(f"all those in {folder} are dated in the future", "Check the clock.")
    elif min(ages) > OLDEST_BACKUP_HOURS:
        yield topic.warning(f"the last in {folder} is {min(ages) / 24:.0f} days old", remedy)
    else:
        yield topic.ok(f"the last in {folder} is {abs(min(ages)):.0f} h old")


def _backup_folder() -> Path:
    settings = backups.DROP_IN.read_text() if backups.DROP_IN.exists() else ""
    named = re.findall(r'(?m)^Environment="?BACKUPS=([^"\n]+)', settings)
    return Path(named[-1].replace("%%", "%")) if named else layout.BACKUPS
