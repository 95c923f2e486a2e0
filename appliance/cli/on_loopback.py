"""An office cut off from its trunks and the network, for a caller on this box."""

from dataclasses import replace

from appliance.config.admin import Admin
from appliance.config.office import Office
from appliance.config.sip import Sip


def on_loopback(office: Office, server: str, password: str) -> Office:
    trunk = {"server": server, "username": "demo", "password": password, "agent": office.choose_agent(None)}
    changes = {
        "sip": Sip.model_validate({"listen": "127.0.0.1:0", "trunks": {"demo": trunk}}),
        "admin": Admin.model_validate({"listen": "127.0.0.1:0"}),
    }
    return replace(office, settings=office.settings.model_copy(update=changes))
