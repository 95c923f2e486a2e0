"""Keeps the box's name and certificate true to its addresses, and says in the log where the page is."""

import asyncio
import contextlib
import re
import socket
import ssl
from pathlib import Path

from appliance.admin.serving import addresses, certificates, mdns
from appliance.config.admin import LABEL, Admin
from appliance.config.certificates import server_context
from appliance.store import access, clock, database
from appliance.store.private_files import write_private

LOOK_EVERY_S = 3
MOST_BOXES = 20  # of one name, on one network


class Presence:
    def __init__(self, admin: Admin, port: int, data: Path, code: str | None) -> None:
        self._admin, self._port, self._data, self._code = admin, port, data, code
        self._name = addresses.local_name(admin, data)
        self._loaded: object = None
        self._said: set[str] = set()
        self.tls: ssl.SSLContext | None = None

    async def keep_up(self) -> None:
        if addresses.is_local_only(self._admin):
            self._say_where(f"http://{self._admin.listen.host}")
            return
        while True:
            await self._while_nothing_changes(addresses.office_addresses(self._admin))

    async def _while_nothing_changes(self, here: list[str]) -> None:
        self._keep_certificate()
        async with contextlib.AsyncExitStack() as announcement:
            claim = await self._announce(here, announcement) if here else None
            self._keep_certificate()
            hosts = [*self._admin.hosts, *([claim.name] if claim else []), *here] or [self._admin.listen.host]
            self._say_where(*("http://127.0.0.1" if h == "0.0.0.0" else f"https://{h}" for h in hosts))
            while True:
                await asyncio.sleep(LOOK_EVERY_S)
                if here != addresses.office_addresses(self._admin) or (claim and claim.is_lost()):
                    return
                self._keep_certificate()

    async def _announce(self, here: list[str], announcement: contextlib.AsyncExitStack) -> mdns.Claim | None:
        wanted = self._admin.name
        names = [self._name, f"{wanted}.local", *(f"{wanted}-{n}.local" for n in range(2, MOST_BOXES + 1))]
        try:
            claim = await announcement.enter_async_context(
                mdns.announcing(list(dict.fromkeys(names)), here, self._port)
            )
            if claim and claim.name != self._name:
                self._warn(f"Another device is called {self._name}, so this box is {claim.name}.")
                self._name = claim.name
                write_private(self._data, addresses.NAME_FILE, claim.name.encode())
        except OSError as error:
            self._warn(f"The box cannot announce its name: {error.strerror}. Its address still works.")
            return None
        return claim

    def _keep_certificate(self) -> None:
        """The owner's is read again when it changes, as it does whenever it is renewed."""
        try:
            files = [file for file in (self._admin.certificate, self._admin.key) if file] or [
                certificates.keep_current(self._data, self._hosts(), clock.read(self._data).now)
            ]
            if (contents := [file.read_bytes() for file in files]) != self._loaded:
                self.tls, self._loaded = server_context(*files), contents
        except OSError as error:
            self._warn(f"The certificate cannot be loaded, so the one before stays in use: {error}")

    def _hosts(self) -> list[str]:
        hostname = socket.gethostname().lower()
        by_avahi = [f"{hostname}.local"] if re.fullmatch(LABEL, hostname) else []
        return [
            self._name,
            *by_avahi,
            "localhost",
            *self._admin.hosts,
            *addresses.served_addresses(self._admin),
        ]

    def _say_where(self, *origins: str) -> None:
        urls = " or ".join(f"{origin}:{self._port}" for origin in origins)
        with contextlib.closing(database.connect(self._data)) as db:
            is_new = not access.has_password(db, "owner")
        news = (
            f"Open {urls} and enter the one-time code {self._code}"
            if is_new
            else f"The web page is at {urls}"
        )
        print(f"info: {news}", flush=True)

    def _warn(self, cause: str) -> None:
        if cause not in self._said:
            self._said.add(cause)
            print(cause, flush=True)
