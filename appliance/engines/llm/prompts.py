"""Turns a conversation and its tools into the tokens that the model was trained to expect."""

import functools
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jinja2

from appliance.engines.chat import ChatMessage, ToolSpec
from appliance.engines.llm.llama import Llama
from appliance.engines.llm.protocol import LONGEST_CHARACTERS
from appliance.engines.markup import THINK

# What follows a dropped message must be evaluated afresh, so that is done only every few turns.
DROPPED_AT_ONCE = 6
LAST_WORDS_CHARACTERS = 1000

_MARK = "\ue000"
_PLACEHOLDER = re.compile(f"{_MARK}([0-9]+){_MARK}")
# For a template that takes no tools. It abridges the prompt of SmolLM2's model card. That model calls
# tools only when this keeps close to those words, and comes after the other instructions.
_TOOLS = """You are an expert in composing functions. You have access to the following tools:
<tools>{tools}</tools>

If none of the functions can be used, answer in plain words. \
Otherwise the output MUST strictly adhere to the following format.
<tool_call>[
{{"name": "func_name1", "arguments": {{"argument1": "value1"}}}}
]</tool_call>"""


class UnfitError(Exception):
    """The template rejects the conversation."""


class Prompt(NamedTuple):
    tokens: list[int]
    text_end: int  # How many there are up to the end of the last message's text.
    opens_a_thought: bool


class Prompts:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        self._markup = functools.lru_cache(64)(functools.partial(llama.tokenise, special=True))
        self._text = functools.lru_cache(512)(self._tokenise_text)

    def fitted(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], room: int) -> Prompt | None:
        """The prompt, less as many of its oldest turns as it takes. None if even the last does not fit."""
        for kept in _ever_shorter(messages):
            if sum(len(text) for _, text in kept) <= LONGEST_CHARACTERS:
                prompt = self.whole(kept, tools)
                if len(prompt.tokens) <= room:
                    return prompt
        return None

    def whole(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec] = ()) -> Prompt:
        if tools and not self._takes_tools:
            messages, tools = _with_tools_written_in(messages, tools), ()
        try:
            return self._assemble(messages, tools)
        except UnfitError:
            return self._assemble(_alternating(messages), tools)

    @functools.cached_property
    def _takes_tools(self) -> bool:
        tool = ToolSpec("tool", "", {"type": "object", "properties": {}})
        return self._render(["user"], [tool]) != self._render(["user"], [])

    def _assemble(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec]) -> Prompt:
        rendered = self._render([role for role, _ in messages], tools)
        opening, *rest = _PLACEHOLDER.split(rendered)
        tokens, text_end = list(self._markup(opening)), 0
        for number, markup in zip(rest[::2], rest[1::2], strict=True):
            tokens += self._text(*messages[int(number)])
            text_end = len(tokens)
            tokens += self._markup(markup)
        return Prompt(tokens, text_end, rendered.rstrip().endswith(THINK))

    def _render(self, roles: Sequence[str], tools: Sequence[ToolSpec]) -> str:
        # The template sees only placeholders, so that nothing a caller says can become a special token.
        blanks = [{"role": role, "content": f"{_MARK}{n}{_MARK}"} for n, role in enumerate(roles)]
        functions = json.dumps([tool.as_function() for tool in tools], ensure_ascii=False)
        try:
            return self._llama.render(blanks, json.loads(functions.replace(_MARK, "")))
        except (jinja2.TemplateError, TypeError, ValueError) as error:
            raise UnfitError from error

    def _tokenise_text(self, role: str, text: str) -> list[int]:
        tokens = self._llama.tokenise(text)
        if role == "assistant":
            return tokens
        # Even in plain text llama.cpp finds the tokens that a model added, such as Qwen's <tool_response>.
        return [plain for token in tokens for plain in self._spelt_out(token)]

    def _spelt_out(self, token: int) -> list[int]:
        if not self._llama.is_special(token):
            return [token]
        spelling = self._llama.piece(token).decode(errors="replace")
        return [plain for character in spelling for plain in self._llama.tokenise(character)]


def _ever_shorter(messages: Sequence[ChatMessage]) -> Iterator[list[ChatMessage]]:
    turns = [index for index, (role, _) in enumerate(messages) if role != "system"] or [0]
    for first in (*turns[:-1:DROPPED_AT_ONCE], turns[-1]):
        kept = [message for index, message in enumerate(messages) if index >= first or message[0] == "system"]
        yield kept
    yield [(role, text if role == "system" else text[-LAST_WORDS_CHARACTERS:]) for role, text in kept]


def _with_tools_written_in(messages: Sequence[ChatMessage], tools: Sequence[ToolSpec]) -> list[ChatMessage]:
    listed = json.dumps([tool.as_function() for tool in tools], ensure_ascii=False)
    instructions = _TOOLS.format(tools=listed)
    if messages and messages[0][0] == "system":
        return [("system", f"{messages[0][1]}\n\n{instructions}"), *messages[1:]]
    return [("system", instructions), *messages]


def _alternating(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """For templates, such as Gemma's, that want the user and the assistant strictly by turns."""
    runs = itertools.groupby(messages, lambda message: "assistant" if message[0] == "assistant" else "user")
    return [(role, "\n\n".join(text for _, text in run)) for role, run in runs]
