"""The `{{args.name}}` in an office's text. Only the owner's text is ever a template; values stay data."""

import contextlib
import functools
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Annotated, Any

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import AfterValidator

from appliance.config.base import Text
from appliance.config.problems import unknown

Names = Mapping[str, Collection[str]]  # each name that a template may use, with its fields

ANY: Collection[str] = object()  # type: ignore[assignment]  # in place of fields that cannot be known
CALL_FIELDS = ("from", "to", "visitor", "channel", "direction", "date", "time")
RECORD_FIELDS = ("id", "heard", "transcript", "summary", "outcome", "duration")  # of `call`, in steps
_WITHHELD = {
    "secrets": "secrets cannot be used here; only http and run steps see them",
    "call": "'call' cannot be used with 'call_context: false'",
}


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # Fields before methods, or a parameter called `items` would print as dict.items.
        return self.getitem(obj, attribute)


class RenderError(Exception):
    """A template met a value that it cannot work with. The text names the template, never the value."""


class Blanks(dict[str, Any]):
    """For stores that fill up during a call, where a name that has no value yet is blank."""

    def __missing__(self, name: str) -> None:
        return None


_environment = _Environment(undefined=jinja2.StrictUndefined, finalize=lambda v: "" if v is None else v)
_lenient = _environment.overlay(undefined=jinja2.ChainableUndefined)
_compile = functools.lru_cache(maxsize=4096)(_Environment.from_string)
_expression = functools.lru_cache(maxsize=4096)(
    functools.partial(_environment.compile_expression, undefined_to_none=False)
)
# Only what JSON writes back the same way, so that 0123, +1202 and 1.10 stay as they were typed.
_LITERAL = re.compile(r"true|false|0|-?[1-9][0-9]{0,14}|-?(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")
_BRACE = "{{ '{' }}"
_LONE = re.compile(r"\{\{((?:(?!\}\}).)+)\}\}", re.DOTALL)


def is_fixed(text: str) -> bool:
    return "{{" not in text and "{%" not in text


def escaped(text: str) -> str:
    """The template that gives exactly this text."""
    return text.replace("{", _BRACE)


def unescaped(template: str) -> str:
    return template.replace(_BRACE, "{")


@contextlib.contextmanager
def _working_on(text: str) -> Iterator[None]:
    try:
        yield
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
        cause = "lacks a value" if isinstance(error, jinja2.UndefinedError) else "got a value of another type"
        raise RenderError(f"a template with {', '.join(sorted(names_in(text)))} {cause}") from error


def render(text: str, values: Mapping[str, Any], *, lenient: bool = False) -> str:
    """`lenient` leaves a blank for a field that a value turns out not to have."""
    if is_fixed(text):
        return text
    with _working_on(text):
        return _compile(_lenient if lenient else _environment, text).render(values)


def evaluate(text: str, values: Mapping[str, Any]) -> Any:
    """Like `render`, but a template that is one `{{value}}` and nothing else keeps that value's type."""
    lone = _LONE.fullmatch(text)
    if not lone:
        return render(text, values)
    with _working_on(text):
        value = _expression(lone[1])(values)
        if isinstance(value, jinja2.Undefined):
            value._fail_with_undefined_error()
    return value


def literal(text: str) -> Any:
    """YAML is read as text. This is the number or boolean that such a text is, or else the text."""
    return json.loads(text) if _LITERAL.fullmatch(text) else text


def typed(text: str, values: Mapping[str, Any]) -> Any:
    """As JSON holds it, so that it can be stored or sent."""
    if is_fixed(text):
        return literal(text)
    with _working_on(text):  # a filter's work may be put off until its result is read
        return json.loads(json.dumps(evaluate(text, values), default=plain_value))


def plain_value(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else str(value)


def holds(condition: str, values: Mapping[str, Any]) -> bool:
    try:
        return bool(evaluate(condition, values))
    except RenderError as error:
        # A value that was not given is neither true, nor more or less than any other.
        if isinstance(error.__cause__, jinja2.UndefinedError) or "NoneType" in str(error.__cause__):
            return False
        raise


def _as_condition(given: str) -> str:
    return given if _LONE.fullmatch(given) else f"{{{{ {given} }}}}"


# An expression such as `args.amount > 100`, which may be typed with or without braces.
Condition = Annotated[Text, AfterValidator(_as_condition)]


def parse(text: str) -> nodes.Template:
    return _environment.parse(text)


def names_in(text: str) -> frozenset[str]:
    return _uses(text)[0]


@functools.lru_cache(maxsize=4096)
def _uses(text: str) -> tuple[frozenset[str], tuple[tuple[str, Any], ...]]:
    """The names that it takes from outside, and each name with a field that is looked up in it."""
    tree, fields = parse(text), []
    used = frozenset(meta.find_undeclared_variables(tree))
    for lookup in tree.find_all((nodes.Getattr, nodes.Getitem)):
        match lookup:
            case (
                nodes.Getattr(node=nodes.Name(name=name), attr=field)
                | nodes.Getitem(node=nodes.Name(name=name), arg=nodes.Const(value=field))
            ) if name in used:
                fields.append((name, field))
    return used, tuple(fields)


def faults(text: str, names: Names) -> Iterator[str]:
    for single in re.findall(
        r"(?<!\{)\{ *(?:args|vars|call|tooldata|userdata|outputs|secrets)\.\w+ *\}", text
    ):
        yield f"{single} needs double braces: {{{single}}}"
    if is_fixed(text):
        return
    try:
        used, fields = _uses(text)
    except jinja2.TemplateSyntaxError as error:
        yield f"broken template: {error.message}"
        return
    for name in sorted(used - names.keys()):
        yield _WITHHELD.get(name) or unknown("name", name, names)
    for name, field in fields:
        if name in names and names[name] is not ANY and field not in names[name]:
            yield unknown("name", f"{name}.{field}", (f"{name}.{known}" for known in names[name]))
