"""The shape of alerts.yaml: how the owner is told of a trouble, and of its end."""

import functools

import yaml

from appliance.language.pack import PACKS
from appliance.language.pack.base import Part


class TroubleWords(Part):
    trouble: str
    mended: str
    remedy: str


class AlertWords(Part):
    kinds: dict[str, TroubleWords]
    removed: str
    subject: str
    body: str
    brief: str


@functools.cache
def alert_words(code: str) -> AlertWords:
    return AlertWords.model_validate(yaml.load((PACKS / code / "alerts.yaml").read_bytes(), yaml.CBaseLoader))
