"""What every part of the schema shares."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails

from appliance.config.document import Location, missing_space
from appliance.config.problems import unknown

Item = TypeVar("Item")  # A `type` statement would hide the list from the web page's forms.


def refuse(faults: Iterable[tuple[Location, str]], besides: Iterable[ErrorDetails] = ()) -> None:
    """Fails validation with each cause at its own key, so that it is reported on its own line."""
    details = [
        InitErrorDetails(type="value_error", loc=location, input=None, ctx={"error": ValueError(cause)})
        for location, cause in faults
    ]
    details += [
        InitErrorDetails(type=e["type"], loc=e["loc"], input=None, ctx=e.get("ctx", {})) for e in besides
    ]
    if details:
        raise ValidationError.from_exception_data("office", details)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True, allow_inf_nan=False, defer_build=True)
    misplaced: ClassVar[Mapping[str, str]] = {}  # keys that people try here, with where they belong

    @model_validator(mode="wrap")
    @classmethod
    def _known_keys_only(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, dict):
            return validate({} if data is None else data)
        strays = cls._strays(data)
        try:
            # A key with nothing after it keeps its default.
            section = validate({key: value for key, value in data.items() if value is not None})
        except ValidationError as error:
            # A key that is only misspelt need not be reported as missing too.
            others = (e for e in error.errors() if len(e["loc"]) > 1 or (e["loc"] and e["type"] != "missing"))
            if strays:
                refuse(strays, besides=others)
            raise
        refuse(strays)
        return section

    @classmethod
    def _strays(cls, keys: Iterable[str]) -> list[tuple[Location, str]]:
        known = _keys_of(cls)
        causes = {
            key: f"unknown key '{key}'; {cls.misplaced[key]}"
            if key in cls.misplaced
            else unknown("key", key, known)
            for key in keys
            if key not in known
        }
        # These come alone: after a comma in a password, the rest of it is a stray key too.
        joined = {key: cause for key in causes if (cause := missing_space(key))}
        return [((key,), cause) for key, cause in (joined or causes).items()]


@functools.cache
def _keys_of(model: type[BaseModel]) -> tuple[str, ...]:
    return tuple(field.alias or name for name, field in model.model_fields.items())


def one_of(what: str, *choices: str) -> BeforeValidator:
    def check(given: Any) -> str:
        if str(given).lower() not in choices:
            raise ValueError(unknown(what, str(given), choices))
        return str(given).lower()

    return BeforeValidator(check)


def shorthand(key: str, *, or_list: bool = False) -> BeforeValidator:
    """Lets a lone text stand for a section that sets only this key."""
    kinds = (str, list) if or_list else (str,)
    return BeforeValidator(lambda given: {key: given} if isinstance(given, kinds) else given)


def words_not_a_switch(meaning: str) -> BeforeValidator:
    """For a text whose key reads like a switch. The agent would say "true" to callers."""

    def check(given: Any) -> Any:
        if str(given).lower() in ("true", "false", "yes", "no", "on", "off"):
            raise ValueError(f"{meaning}; write it out, or remove the line")
        return given

    return BeforeValidator(check)


def _check_id(given: str) -> str:
    if not re.fullmatch(r"[\w-]{1,64}", given):
        raise ValueError(f"'{given}' cannot be an id: use up to 64 letters, digits, '-' and '_'")
    return given


def _without_unit(given: Any) -> Any:
    found = re.fullmatch(
        r"(\d+(?:\.\d+)?)\s*(h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)", str(given).strip().lower()
    )
    return float(found[1]) * {"h": 3600, "m": 60, "s": 1}[found[2][0]] if found else given


Id = Annotated[str, AfterValidator(_check_id)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Seconds = Annotated[float, BeforeValidator(_without_unit), Field(ge=0, le=86_400)]
# Where a list is due, a lone item may stand without its dash.
Several = Annotated[
    list[Item], BeforeValidator(lambda given: [given] if isinstance(given, str | dict) else given)
]
