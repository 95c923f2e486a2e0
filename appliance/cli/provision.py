"""An image runs this as root at every boot, to take what the owner left on its DESKBELL partition."""

import contextlib
import re
import shutil
import subprocess
import tempfile
import zoneinfo
from collections.abc import Callable
from pathlib import Path

from appliance import paths
from appliance.config import disk
from appliance.config.document import Document
from appliance.config.drafts.published import fit_to_show
from appliance.config.office import SETTINGS_FILE, Office, load_office
from appliance.config.problems import OfficeError
from appliance.daemon.lineup import models_named
from appliance.engines.catalog import ids_by_role
from appliance.errors import BadInputError, DeskbellError
from appliance.setup.first_boot import files, network, office, ssh_keys
from appliance.setup.first_boot.partition import REPORT, Partition
from appliance.setup.service import layout, machine

PARTITION = "media/deskbell"
OWN = "var/lib/deskbell-provision"
WIFI_PASSWORD = f"{OWN}/wifi-password"
NETWORKD = "etc/systemd/network/50-deskbell.network"
WPA_SUPPLICANT = "etc/wpa_supplicant/wpa_supplicant-wlan0.conf"
AUTHORIZED_KEYS = "etc/ssh/authorized_keys.d/root"
CONSOLE = "run/issue.d/deskbell-provision.issue"

_PUBLIC = 0o644


class Provision:
    """Each step stands alone: a mistake in one file leaves that setting as it was."""

    def __init__(self, root: Path, deskbell: list[str | Path]) -> None:
        self._root, self._deskbell = root, deskbell
        self._data = root / layout.DATA.relative_to("/")
        self._partition = Partition(root / PARTITION, root / OWN)
        self._unclaimed = self._partition.entries()
        self._done: list[str] = []
        self._mistakes: list[str] = []

    def carry_out(self) -> list[str]:
        self._attempt(self._take_network, self._claim("network"))
        self._attempt(self._take_password, self._claim("password"))
        self._take_keys(self._claim(ssh_keys.NAMES))
        self._attempt(self._take_office, offices := office.find(self._unclaimed))
        for stray in (path for path in self._unclaimed if path not in offices):
            self._attempt(self._refuse_stray, [stray])
        self._follow_time_zone()
        try:
            self._partition.wipe()
            report = files.for_notepad("\n".join([*self._mistakes, *self._done]).split("\n"))
            (self._partition.folder / REPORT).write_bytes(report)
        except (OSError, DeskbellError) as error:
            self._mistakes.append(f"The DESKBELL drive cannot be written to: {error}")
        self._put(CONSOLE, _for_agetty(self._mistakes))
        return [*self._mistakes, *self._done]

    def _claim(self, names: str | re.Pattern[str]) -> list[Path]:
        found = [p for p in self._unclaimed if p.is_file() and re.fullmatch(names, files.plain_name(p))]
        self._unclaimed = [path for path in self._unclaimed if path not in found]
        return found

    def _attempt(self, step: Callable[[list[Path]], str], given: list[Path]) -> bool:
        try:
            if given:
                self._done.append(f"{_names(given)}: {step(given)}")
        except (DeskbellError, OSError) as error:
            self._mistakes.append(f"{_names(given)} was NOT used: {error}")
            return False
        return True

    def _refusal(self, given: list[Path], cause: object) -> BadInputError:
        kept = Path("/", self._partition.put_aside(given).relative_to(self._root))
        return BadInputError(
            f"{cause}\nIt may hold a secret, so it was moved to {kept} on the box. Put a mended copy here."
        )

    def _take_network(self, given: list[Path]) -> str:
        readings = [self._without_wifi_password(path) for path in given]
        # A file saved beside the image's blank one, as network.txt.txt, is the one that was meant.
        lines, *others = [each for each in readings if not network.is_blank(each)] or readings[:1]
        if others:
            raise BadInputError("only one of them may have settings; delete the other")
        kept = self._root / WIFI_PASSWORD
        wanted = network.parse(lines, kept.read_text() if kept.exists() else None)
        self._put(NETWORKD, network.for_networkd(wanted), _PUBLIC)
        self._put(WPA_SUPPLICANT, network.for_wpa_supplicant(wanted.wifi) if wanted.wifi else None)
        return f"the box uses {wanted}."

    def _without_wifi_password(self, path: Path) -> list[str]:
        try:
            written = files.read_lines(path)
        except BadInputError as error:
            raise self._refusal([path], error) from None
        lines, password = network.without_password(written)
        if password is not None:
            self._put(WIFI_PASSWORD, password)
        if lines != written:
            self._partition.rewrite(path, files.for_notepad(lines))
        return lines

    def _take_password(self, given: list[Path]) -> str:
        try:
            lines = [line for path in given for line in files.read_lines(path) if line.strip()]
            if len(lines) != 1:
                raise BadInputError("it should have one line, which is the password")
            # Another process, so that the database is opened by deskbell's own user.
            done = subprocess.run([*self._deskbell, "password"], input=lines[0].encode(), capture_output=True)
            if done.returncode:
                raise BadInputError(done.stderr.decode(errors="replace").strip())
        except BadInputError as error:
            raise self._refusal(given, error) from None
        self._partition.remove(given)
        return "this is now the web page's password. It was wiped from this drive."

    def _take_keys(self, given: list[Path]) -> None:
        keys: list[str] = []

        def take(one: list[Path]) -> str:
            if ssh_keys.is_private(one[0].read_bytes()):
                raise self._refusal(one, "it is a private key; the box needs the public one, ending in .pub")
            keys.extend(list(ssh_keys.authorized(files.read_lines(one[0]))))
            return "its owner can sign in by SSH, as root."

        outcomes = [self._attempt(take, [path]) for path in given]
        if keys or all(outcomes):  # a slip must not lock out the key from before
            self._put(AUTHORIZED_KEYS, "".join(f"{key}\n" for key in keys), _PUBLIC)

    def _take_office(self, given: list[Path]) -> str:
        own = paths.own_office(paths.STARTER_OFFICE, self._data)
        shutil.rmtree(new := disk.staged_for(own), ignore_errors=True)
        new.mkdir(0o700)
        try:
            office.unpack(given, new)
            listens = _checked(new).settings.admin.listen
        except (BadInputError, OSError) as error:
            shutil.rmtree(new)
            raise self._refusal(given, error) from None
        news = "this is now the box's office. It was wiped from this drive."
        machine.run("sync", "--file-system", new)
        if own.exists():
            old = own.rename(tempfile.mkdtemp(prefix="office.replaced-", dir=self._data))
            news += f" The one from before is in {layout.DATA / old.name}."
        new.rename(own)
        self._partition.put_aside(given)
        if listens.host.startswith("127."):
            news += " Only the box itself can open the web page, unless admin.listen is 0.0.0.0:8080."
        return news

    def _refuse_stray(self, given: list[Path]) -> str:
        cause = "the box knows no such name; README.txt lists the ones that it does"
        raise self._refusal(given, cause) if files.may_hold_a_secret(given[0]) else BadInputError(cause)

    def _follow_time_zone(self) -> None:
        """So that backups and restarts fall in the office's night."""
        with contextlib.suppress(DeskbellError, OSError):
            settings = Document(paths.office_in_use(paths.STARTER_OFFICE, self._data) / SETTINGS_FILE).data
            zone = str(settings.get("timezone")) if isinstance(settings, dict) else ""
            if zone in zoneinfo.available_timezones():
                (staged := disk.staged_for(link := self._root / "etc/localtime")).unlink(missing_ok=True)
                staged.symlink_to(f"../usr/share/zoneinfo/{zone}")
                staged.replace(link)

    def _put(self, name: str, text: str | None, mode: int = disk.PRIVATE) -> None:
        if text:
            disk.write(self._root / name, text.encode(errors="replace"), mode)
        else:
            (self._root / name).unlink(missing_ok=True)


def _checked(folder: Path) -> Office:
    try:
        loaded = load_office(folder, ids_by_role())
    except OfficeError as error:
        raise OfficeError(*(fit_to_show(problem, folder) for problem in error.problems)) from None
    if missing := [model.id for model in models_named(loaded) if not model.folder.exists()]:
        raise BadInputError(f"it needs {', '.join(missing)}, and the image has only the default models")
    return loaded


def _names(given: list[Path]) -> str:
    return ", ".join(path.name for path in given)


def _for_agetty(mistakes: list[str]) -> str | None:
    """It reads a backslash as a command, and the terminal does so with a control character."""
    if not mistakes:
        return None
    text = "\n".join(["From the DESKBELL drive:", *mistakes, "\n"]).replace("\\", "\\\\")
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)


if __name__ == "__main__":
    print(*Provision(Path("/"), [layout.COMMAND]).carry_out(), sep="\n")
