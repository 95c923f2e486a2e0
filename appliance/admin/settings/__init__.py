"""The Office pages."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from appliance.admin import api
from appliance.admin.forms import pages, patches
from appliance.admin.forms.pages import Layout, Tab
from appliance.config.office import SETTINGS_FILE
from appliance.config.settings import Settings

blueprint = Blueprint("settings", __name__, url_prefix="/office")

LAYOUT = Layout(
    Settings,
    "settings/edit.html",
    {
        "general": Tab(
            "General",
            {
                "Where you are": "timezone country emergency_number",
                "Calls": "max_calls when_full fallback block",
                "What is kept": "keep_calls_days keep_recordings_days",
            },
        ),
        "phone": Tab("Phone lines", {"Phone lines": "sip", "Numbers that it may dial": "dial"}),
        "messages": Tab(
            "Messages", {"Who gets messages": "notify", "Mail server": "mail", "Alerts": "alerts"}
        ),
        "calendars": Tab("Calendars", {"Calendars": "calendars"}),
        "advanced": Tab(
            "Advanced",
            {
                "Web services": "http",
                "Website widget": "widget",
                "This web page": "admin",
                "Engines": "profile engines",
            },
            is_folded=True,
        ),
    },
)


@blueprint.route("/", methods=["GET", "POST"])
@blueprint.route("/<tab>", methods=["GET", "POST"])
def index(tab: str = "general") -> ResponseReturnValue:
    links = {name: (each.label, url_for(".index", tab=name)) for name, each in LAYOUT.tabs.items()}
    return pages.serve(LAYOUT, SETTINGS_FILE, tab, links=links)


@api.operation("GET", "/office")
def read_office() -> patches.Written:
    """The office's settings, as the draft has them."""
    return patches.read(SETTINGS_FILE)


@api.operation("PATCH", "/office")
def patch_office(body: patches.Patch) -> patches.Written:
    """Changes the office's settings in the draft. They hold once it is published."""
    return patches.apply(SETTINGS_FILE, Settings, body)
