"""The schema of `engines`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    SecretStr,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import ErrorDetails

from appliance.config.base import Section, Text, one_of, refuse
from appliance.config.problems import unknown
from appliance.config.secret import Secret
from appliance.setup.hardware import Profile

NO_MODEL = "none"
LONGEST_CHAIN = 8

SERVER_SPELLINGS = {
    **dict.fromkeys(("base_url", "api_base", "endpoint", "server"), "url"),
    **dict.fromkeys(("key", "token", "apikey"), "api_key"),
    **dict.fromkeys(("timeout_s", "timeout_seconds"), "timeout"),
}
# What a path must lead to, for each role: a file's suffix, or a file in a folder.
_SUFFIXES = {"llm": ".gguf", "tts": ".onnx"}
_CONTENTS = {"stt": "*tokens.txt", "tts": "tts.json"}
_EXPECTED = {
    "llm": "a .gguf file",
    "stt": "a sherpa-onnx model's folder, which holds tokens.txt",
    "tts": "a Piper .onnx file beside its .onnx.json, or a Supertonic folder, which holds tts.json",
}


def _base_url(given: str) -> str:
    # The address is never quoted, in case it holds a key.
    try:
        parts = urlsplit(given if "://" in given else f"http://{given}")
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not re.fullmatch(r"[!-~]+", given) or "{{" in given:
        raise ValueError("'url' should be a server's address, as in http://192.0.2.7:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("'url' cannot hold a password or a query; put a key in 'api_key'")
    path = re.sub(r"/(chat/completions|audio/transcriptions|audio/speech)$", "", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc}{path or '/v1'}"


def _header_safe(given: SecretStr) -> SecretStr:
    key = given.get_secret_value().strip().removeprefix("Bearer ")
    if not re.fullmatch(r"[!-~]*", key):
        raise ValueError("'api_key' holds a space or a character that is not ASCII")
    return SecretStr(key)


class Server(Section):
    """One that speaks OpenAI's API."""

    url: Annotated[Text, AfterValidator(_base_url)]
    model: Text | None = None
    api_key: Annotated[Secret, AfterValidator(_header_safe)] | None = None
    voice: Text | None = None
    timeout: Annotated[float, Field(gt=0, le=600)] = 8


Engine = str | Path | Server  # A string is an id from the catalog, or NO_MODEL.


def _server(given: dict[str, Any], context: dict[str, Any]) -> Server:
    spelt: dict[str | int, str] = {}
    for key in given:
        name = SERVER_SPELLINGS.get(key, key)
        if spelt.setdefault(name, key) != key:
            refuse([((key,), f"'{key}' and '{spelt[name]}' are the same setting; keep one")])
    try:
        return Server.model_validate({name: given[key] for name, key in spelt.items()}, context=context)
    except ValidationError as error:
        faults = error.errors()
    refuse([], besides=({**f, "loc": tuple(spelt.get(part, part) for part in f["loc"])} for f in faults))
    raise AssertionError("there was a fault to refuse")


def _path(given: str, role: str, folder: Path) -> Path:
    path = (folder / os.path.expanduser(given)).absolute()  # noqa: PTH111, which raises for an unknown user
    if not os.path.exists(path):  # noqa: PTH110, which raises for a name that is too long
        raise ValueError(f"there is no {path}")
    if path.is_dir():
        fits = role in _CONTENTS and any(path.glob(_CONTENTS[role]))
    else:
        fits = path.suffix.lower() == _SUFFIXES.get(role) and (role != "tts" or Path(f"{path}.json").exists())
    if not fits:
        raise ValueError(f"{path} should be {_EXPECTED[role]}")
    return path


def _engine(given: object, role: str, context: dict[str, Any]) -> Engine:
    if isinstance(given, dict):
        if given.keys() not in ({"model"}, {"path"}):
            return _server(given, context)
        (given,) = given.values()
    if not isinstance(given, str):
        raise ValueError("an engine should be a model's id, a path, or a server with a 'url'")
    given = given.strip()
    if given.lower() in (NO_MODEL, "off", "no", "false"):
        return NO_MODEL
    if re.match(r"\w+://|[\w.-]+:\d+(/|$)", given):
        return _server({"url": given}, context)
    ids = context.get("models", {}).get(role, [])
    if found := next((name for name in ids if name.lower() == given.lower()), None):
        return str(found)
    folder = Path(context.get("folder", "."))
    if "/" in given or given.lower().endswith(tuple(_SUFFIXES.values())) or os.path.isdir(folder / given):  # noqa: PTH112
        return _path(given, role, folder)
    raise ValueError(unknown("model", given, [*ids, NO_MODEL] if role == "llm" else ids))


def _chain(given: object, info: ValidationInfo) -> tuple[Engine, ...]:
    role, context = str(info.field_name), info.context or {}
    chain: list[Engine] = []
    if not isinstance(given, list):
        chain.append(_engine(given, role, context))
    elif not 0 < len(given) <= LONGEST_CHAIN:
        raise ValueError(f"'{role}' should list from 1 to {LONGEST_CHAIN} engines")
    else:
        causes: list[tuple[tuple[int], str]] = []
        within: list[ErrorDetails] = []
        for index, item in enumerate(given):
            try:
                chain.append(_engine(item, role, context))
                if chain[-1] == NO_MODEL and index < len(given) - 1:
                    raise ValueError(f"nothing is tried after '{NO_MODEL}'; put it last")
            except ValidationError as error:
                within += [{**fault, "loc": (index, *fault["loc"])} for fault in error.errors()]
            except ValueError as error:
                causes.append(((index,), str(error)))
        refuse(causes, besides=within)
    if chain == [NO_MODEL] and role != "llm":
        raise ValueError(f"'{role}' cannot be {NO_MODEL}: every call needs it")
    return tuple(chain)


def _shown(chain: tuple[Engine, ...]) -> object:
    shown = [each.model_dump(mode="json") if isinstance(each, Server) else str(each) for each in chain]
    return shown if len(shown) > 1 else next(iter(shown), None)


Chain = Annotated[tuple[Engine, ...], PlainValidator(_chain), PlainSerializer(_shown)]


class Engines(Section):
    """An empty chain stands for the profile's model."""

    stt: Chain = ()
    tts: Chain = ()
    llm: Chain = ()
    device: Annotated[Literal["auto", "cpu", "cuda"], one_of("device", "auto", "cpu", "cuda")] = "auto"

    def over(self, office: Engines) -> Engines:
        """An agent's engines: what it names itself, and the office's for the rest."""
        return office.model_copy(update={name: getattr(self, name) for name in self.model_fields_set})

    def why_no_llm(self, profile: Profile) -> str | None:
        if self.llm == (NO_MODEL,):
            return "engines.llm is none"
        if self.llm or profile.has_language_model:
            return None
        return f"the hardware profile is {profile}; name a server or a model in engines.llm"
