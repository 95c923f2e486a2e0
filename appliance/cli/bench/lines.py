"""What the callers say to the starter office."""

_SHORT = "Hello, could you tell me where your office is?"
_HOURS = "Could you tell me if you are open on Saturday?"  # Its answer is not synthesised ahead.
_MESSAGE = "Please call me about last month's invoice."
_CORRECTION = "No, the number is two zero two, five five five, zero one nine nine."
_LONG = (
    "Well, I was in town last week to see my sister. She has just moved into a new house, and we spent most"
    " of the day carrying boxes up the stairs. After that we went out for dinner with one of her neighbours,"
    " who had a great many good things to say about the work that you did for him. I meant to come by the"
    " next morning, but it was raining and I had left the note in my other coat. So anyway, could you tell"
    " me where your office is?"
)

# These get rows of their own. Any other turn goes by the rung in its record.
SPECIAL = {
    _HOURS: "hours",
    _MESSAGE: "message",
    _CORRECTION: "read-back",
    _SHORT: "3 s turn",
    _LONG: "30 s turn",
}

CONVERSATIONS = (
    (
        _SHORT,
        "Sorry, could you say that again?",
        "Is there somewhere to park?",
        _HOURS,
        "Do you take American Express?",
        _LONG,
    ),
    (
        "Could I leave a message for someone?",
        "My name is Robert Miller.",
        "It is two zero two, five five five, zero one four three.",
        _MESSAGE,
        _CORRECTION,
        "Yes, that is right.",
    ),
    (
        "I was wondering about the money side of things.",
        "Is the place hard to find?",
        "Will it be expensive?",
        "Who won the football last night?",
    ),
)

# They differ, because the router remembers its last few requests.
_NAMES = (
    "Linda Garcia",
    "David Miller",
    "Mary Jones",
    "John Wilson",
    "Susan Brown",
    "Peter Davis",
    "Ann Smith",
)
_ADDRESS = ("office is", "building is", "place is", "business is", "company is", "premises are", "firm is")
_WORK = ("appointment", "visit", "consultation", "meeting", "session", "hour", "job")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
ROUTINE = [
    (
        f"Hi, my name is {name}. Could you tell me where your {place} located?",
        f"And how much do you charge for the first {work}?",
        f"Are you open on {day} morning?",
        "No, that's all I need for today, thank you.",
    )
    for name, place, work, day in zip(_NAMES, _ADDRESS, _WORK, _DAYS, strict=True)
]
