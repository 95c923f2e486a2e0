"""Notices when the box gets an address, or another one: its own, or the office's public one."""

from typing import NamedTuple

from appliance.telephony.process.addresses import Target, own_address_towards
from appliance.telephony.process.stun import PublicAddress

LOOK_EVERY_S = 1


class Place(NamedTuple):
    local: str  # empty while there is no way to the server
    public: str


class Whereabouts:
    """Where the box stands, as far as one server is concerned."""

    def __init__(self, host: str, public: PublicAddress) -> None:
        self._host, self._public = host, public
        self._place = Place("", "")
        self._server: Target | None = None
        self._next_look_at = 0.0

    def change(self, server: Target, now: float) -> tuple[Place, Place] | None:
        """From where to where, since the last look towards the same server."""
        if now < self._next_look_at and server == self._server:
            return None
        try:
            local = own_address_towards(server, self._host)
        except OSError:
            local = ""
        was, is_same_server = self._place, server == self._server
        self._place = Place(local, "" if server.is_nearby else self._public.address)
        self._server, self._next_look_at = server, now + LOOK_EVERY_S
        return (was, self._place) if is_same_server and was != self._place else None
