"""The models that deskbell can install. Quick to import: no model runtime, no numpy."""

import functools
import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

import yaml

from appliance import paths
from appliance.engines import receipt
from appliance.errors import DeskbellError
from appliance.setup import hardware

Role = Literal["stt", "tts", "llm", "embedding", "routing", "reading", "vad", "speaker", "turn"]

_FOLDER = paths.BUNDLED / "models"


@dataclass(frozen=True, eq=False)
class Model:
    """An entry of the catalog. models/README.md explains the fields."""

    id: str
    role: Role
    source: str
    revision: str
    files: dict[str, str]
    licence: str
    languages: list[str]
    default: bool = False
    recipe: Literal["copy", "bert", "parakeet", "smollm", "silero", "resemblyzer", "smart_turn"] = "copy"
    edition: int = 1
    entry: str = "."
    thresholds: dict[str, float] = field(default_factory=dict)
    tried: bool = True
    sample: str | None = None

    @property
    def folder(self) -> Path:
        return paths.models_dir() / self.id

    @property
    def weights_file(self) -> Path:
        """For a reading model: how its states are weighed into a verdict."""
        return _FOLDER / f"{self.id}.json"

    @property
    def fingerprint(self) -> str:
        """Changes whenever installing again would give other files."""
        return hashlib.sha256(
            repr((sorted(self.files.items()), self.recipe, self.edition)).encode()
        ).hexdigest()

    def comes_with_setup(self) -> bool:
        """Whether `deskbell setup` installs or mends it when no office names it."""
        # Merely to check a language model takes more memory than a small box can spare.
        has_room = self.role != "llm" or hardware.detect().profile().has_language_model
        return has_room and (self.default or self.folder.exists())

    def is_installed(self) -> bool:
        found = receipt.verified(self.folder)
        return found is not None and found.fingerprint == self.fingerprint


@functools.cache
def catalog() -> dict[str, Model]:
    return {
        name: Model(id=name, role=role, **fields)
        for role in get_args(Role)
        for name, fields in yaml.load((_FOLDER / f"{role}.yaml").read_bytes(), yaml.CSafeLoader).items()
    }


def ids_by_role() -> dict[str, list[str]]:
    """What an office may name."""
    return {role: [model.id for model in catalog().values() if model.role == role] for role in get_args(Role)}


def default_for(role: Role) -> Model:
    return next(model for model in catalog().values() if model.role == role and model.default)


def installed_path(model: Model) -> Path:
    """The file or folder to hand to the model's engine."""
    if not model.is_installed():
        fault = "damaged or out of date" if model.folder.exists() else "not installed"
        remedy = "deskbell setup" if model.comes_with_setup() else "deskbell setup --config DIR"
        raise DeskbellError(f"The model {model.id} in {model.folder.parent} is {fault}. Run `{remedy}`.")
    return model.folder / model.entry
