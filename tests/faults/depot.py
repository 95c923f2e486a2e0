"""An office that takes a message or a booking in few words, and says in its first word whether it has."""

import json

SAVED, BOOKED = "Saved", "Confirmed"
READ_BACK = "Shall I make that booking now?"
MESSAGE_KEY = "1"

AGENT = {
    "greeting": "This is the depot speaking.",
    "phrases": {"one_moment": "Wait."},  # shorter than any question, so that a caller can tell them apart
    "waiting": "off",
    "keypad": {MESSAGE_KEY: "take_message"},
    "answers": {"price": {"examples": ["How much is a crate?"], "say": "A crate is ten dollars."}},
    "tools": {
        "take_message": {
            "description": "Take a message.",
            "examples": ["Can I leave a message?"],
            "parameters": {"ticket": {"type": "digits", "length": 4, "ask": "Which ticket is this about?"}},
            "steps": [{"message": {"text": "Ticket {{args.ticket}}"}}, {"say": f"{SAVED}. Thank you."}],
        },
        "book": {
            "description": "Book a delivery.",
            "examples": ["I would like to book a delivery."],
            "parameters": {
                "name": {"ask": "Who is speaking?"},
                "phone": {"ask": "Which number can we ring?"},
            },
            "confirm": READ_BACK,
            "steps": [{"calendar": "book"}, {"say": f"{BOOKED}. Thank you."}],
        },
    },
}
SETTINGS = {
    "timezone": "America/Chicago",
    "country": "US",
    "http": {"allow": "127.0.0.1"},
    "calendars": {"main": {"concurrent": 100}},
    "engines": {"llm": "none"},
}


def notifying(receiver):
    return {"webhooks": {"desk": {"url": receiver.url, "secret": "whsec_" + "A" * 44}}}


def write_office(folder, agent=None, **settings):
    (folder / "agents").mkdir(parents=True, exist_ok=True)
    (folder / "agents/desk.yaml").write_text(json.dumps(AGENT | (agent or {}), indent=1))
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in (SETTINGS | settings).items())
    (folder / "deskbell.yaml").write_text("".join(lines))
    return folder
