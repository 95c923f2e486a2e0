"""Whether the box has the memory for its office."""

import re
from pathlib import Path

from appliance.cli.checkup.engines import has_local_language_model
from appliance.cli.checkup.findings import Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.setup import hardware

LEAST_SPARE_GB = 0.2  # beside a daemon that has loaded its models


async def enough(patient: Patient) -> Findings:
    topic, box = Topic("memory"), hardware.detect()
    thinks = has_local_language_model(patient)
    needed, spare = hardware.BUDGET_GB["standard" if thinks else "small"], _available_gb()
    smaller = "Set `profile: small` or `engines: {llm: none}` in deskbell.yaml, or use" if thinks else "Use"
    if box.memory_gb < needed:
        detail = f"this box has {box}, and this office needs up to {needed} GB"
        yield topic.failure(detail, f"{smaller} a box with more memory.")
    elif spare < (LEAST_SPARE_GB if patient.has_daemon else needed):
        detail = f"only {spare:.1f} GB is available, and this office needs up to {needed} GB in all"
        yield topic.warning(detail, "Stop the other programs that `top -o RES` shows.")
    else:
        profile = patient.settings.hardware_profile if patient.settings else box.profile()
        yield topic.ok(f"{box}; the profile is {profile.name}")


def _available_gb() -> float:
    [kib] = re.findall(r"MemAvailable: +(\d+)", Path("/proc/meminfo").read_text())
    return int(kib) * 1024 / hardware.GB
