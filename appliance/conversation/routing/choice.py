"""Puts a Question to the language model as multiple choice, and reads the outcome."""

from collections.abc import Sequence

from appliance.conversation.moves import Question

LABELS = "ABCD"

# The options come in the router's order. A small model that prefers a later one is right no more often than
# the router is, so overruling takes a confidence that such a model seldom has.
TO_AGREE = 0.6
TO_OVERRULE = 0.9

OPENING = 'Caller: "'
_NONE = "Something else"
# The replies vary, or the model learns a favourite letter.
_SHOWN = (
    ("my parcel never showed up", ["Where is my order?", "How do I return an item?"], "A"),
    ("do you sell gift cards", ["I want to pay by card.", "Do you deliver?"], "C"),
    ("when was my last eye test", ["When is my next eye test due?", "When did I last come in?"], "B"),
    ("what would a tune-up set me back", ["How much is a service?"], "A"),
    ("who painted the ceiling", ["Who is the manager?"], "B"),
    ("get me a table for Friday", ["I'd like to reserve a table.", "Do I have a reservation?"], "A"),
)


def _ask(request: str, options: Sequence[str]) -> str:
    listed = [f"{label}) {option}" for label, option in zip(LABELS, [*options, _NONE], strict=False)]
    return "\n".join([f'{OPENING}{request}"', *listed])


# The same for every office and every turn, so the model evaluates it once.
PREFIX = (
    ("system", "Pick the option that asks for the same thing as the caller. Reply with its letter."),
    *(
        turn
        for request, options, label in _SHOWN
        for turn in (("user", _ask(request, options)), ("assistant", label))
    ),
)


def prompt(question: Question) -> tuple[str, list[str]]:
    """The last message, and the labels to weigh."""
    return _ask(question.request[-300:], question.options), list(LABELS[: len(question.options) + 1])


def chosen_option(weights: Sequence[float]) -> int | None:
    best = max(range(len(weights)), key=weights.__getitem__)
    is_an_option = best < len(weights) - 1
    return best if is_an_option and weights[best] >= (TO_OVERRULE if best else TO_AGREE) else None
