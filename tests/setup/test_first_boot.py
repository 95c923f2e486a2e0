"""What an image does with its DESKBELL partition, here a folder. tests/soak/image.py tries the real thing."""

import contextlib
import shutil
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance import paths
from appliance.cli import provision
from appliance.errors import BadInputError
from appliance.setup.first_boot import network, office
from appliance.store import access, database

SHIPPED = Path(__file__).parents[2] / "image-build/mkosi.extra/media/deskbell"
PRIVATE_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
KEY = (
    PRIVATE_KEY.public_key()
    .public_bytes(serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH)
    .decode()
)
FIXED = "address: 192.168.1.20/24\ngateway: 192.168.1.1\n"
WIFI = "wifi name: IEEE\nwifi password: password\nwifi country: us\n"
SECRET = "s3cret-of-the-trunk"


class Box:
    def __init__(self, root):
        self.root, self.drive, self.data = root, root / provision.PARTITION, root / "var/lib/deskbell"
        self.office = self.data / "office"
        shutil.copytree(SHIPPED, self.drive)
        self.data.mkdir(parents=True)
        (root / "etc").mkdir()

    def boot(self, files=None):
        for name, content in (files or {}).items():
            (self.drive / name).parent.mkdir(parents=True, exist_ok=True)
            (self.drive / name).write_bytes(content.encode() if isinstance(content, str) else content)
        deskbell = ["env", f"XDG_DATA_HOME={self.data.parent}", Path(sys.executable).with_name("deskbell")]
        provision.Provision(self.root, deskbell).carry_out()
        return (self.drive / "report.txt").read_text()

    def read(self, name):
        return (self.root / name).read_text() if (self.root / name).exists() else None


@pytest.fixture
def box(tmp_path):
    return Box(tmp_path)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holds(folder, secret):
    return any(secret.encode() in content.replace(b"\0", b"") for content in contents(folder).values())


def an_office(within="", **changes):
    found = contents(paths.STARTER_OFFICE) | {"secrets.yaml": f"trunk: {SECRET}\n".encode()} | changes
    return {within + name: content for name, content in found.items()}


def zipped(folder, files):
    with zipfile.ZipFile(path := folder / "made.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path.read_bytes()


def test_the_drive_as_shipped_asks_for_nothing_and_opens_nothing(box):
    assert box.boot() == "network.txt: the box uses an address from the router, on the cable.\n"
    for name in (provision.NETWORKD, provision.WPA_SUPPLICANT, provision.AUTHORIZED_KEYS, provision.CONSOLE):
        assert box.read(name) is None
    assert not any(box.data.iterdir())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("network.txt", FIXED.replace("\n", "\r\n").encode("utf-8-sig")),
        ("network.txt", FIXED.encode("utf-16")),
        ("network.txt", b"\xfe\xff" + FIXED.replace("\n", "\r").encode("utf-16-be")),
        ("Network.txt.txt", FIXED.strip()),
        ("network", "\tIP address\N{NO-BREAK SPACE}= 192.168.1.20 / 255.255.255.0\nRouter:192.168.1.1 "),
    ],
)
def test_a_fixed_address_however_it_was_saved(box, name, content):
    box.boot({name: content, f"._{name}": b"\0\5\26\7", "System Volume Information/WPSettings.dat": b"\f"})
    wanted = {"Type=ether", "Address=192.168.1.20/24", "Gateway=192.168.1.1", "DNS=192.168.1.1"}
    assert wanted <= set(box.read(provision.NETWORKD).splitlines())
    assert box.read(provision.CONSOLE) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FIXED.replace("/24", ""), "as in 192.168.1.20/24"),
        (FIXED.replace("1.20", "1.255"), "no device may have"),
        (FIXED.replace("1.1\n", "2.1\n"), "in the box's network, 192.168.1.0/24"),
        (FIXED.replace("address", "adress"), "line 1 has an unknown setting; did you mean 'address'?"),
        (FIXED * 2, "line 3 gives 'address' a second time"),
        (FIXED + "dns: \\l\x1b", "'dns' should be an address"),
        ("address: 10.0.0.2/8", "'gateway' is missing"),
        (WIFI.replace("us", ""), "two letters"),
        (WIFI.replace(": password", ": short"), "8 to 63 characters"),
        ("{\\rtf1 address}", "Make Plain Text"),
        ("wifi name: Café".encode("cp1252"), "save it as UTF-8"),
        ("#" * 65_000, "limit of 64 KB"),
    ],
    ids=range(12),
)
def test_a_mistake_is_told_and_leaves_the_network_as_it_was(box, content, cause):
    box.boot({"network.txt": FIXED.replace("20", "30")})
    assert cause in box.boot({"network.txt": content})
    assert cause in (console := box.read(provision.CONSOLE))
    assert "\x1b" not in console and "\\" not in console.replace("\\\\", "")
    assert "192.168.1.30" in box.read(provision.NETWORKD)
    box.boot({"network.txt": "address: dhcp"})
    assert box.read(provision.NETWORKD) is box.read(provision.CONSOLE) is None


def test_the_wifi_password_leaves_the_drive_and_outlasts_later_edits(box):
    box.boot({"network.txt": WIFI})
    first = box.read(provision.WPA_SUPPLICANT)
    assert (
        "psk=f42c6fc52df0ebef9ebb4b90b38a5f902e83fe1b135a70e23aed762e9710a12e" in first
    )  # 802.11i's example
    left = (box.drive / "network.txt").read_text()
    assert "wifi password: (kept on the box)" in left
    box.boot({"network.txt": left + FIXED + "# old password: something else"})
    assert box.read(provision.WPA_SUPPLICANT) == first
    assert "Type=wlan" in box.read(provision.NETWORKD)
    assert not holds(box.drive, "something else")
    assert (box.root / provision.WPA_SUPPLICANT).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "line",
    ["wifi pasword: {}", "WiFi-Password={}", "wifi password {}", "#wifi password: {}", "psk: {}\noops"],
)
def test_a_password_leaves_the_drive_even_beside_a_slip(box, line):
    box.boot({"network.txt": line.format(SECRET).encode("utf-16")})
    assert not holds(box.drive, SECRET)
    assert SECRET not in (box.read(provision.CONSOLE) or "")
    assert box.read(provision.WIFI_PASSWORD) == SECRET


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(st.characters(codec="ascii", min_codepoint=32, max_codepoint=126), min_size=8, max_size=63))
def test_any_wifi_password_arrives_whole_between_quotes(password):
    lines, typed = network.without_password(WIFI.replace(": password", f': "{password}"').splitlines())
    assert network.parse(lines, typed).wifi.password == password


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["address:", "gateway=", "dns:", "ssid:", "psk:", ""]), st.text())))
def test_any_network_file_is_read_or_refused(lines):
    kept, password = network.without_password(["".join(line) for line in lines])
    assert network.without_password(kept) == (kept, None)
    with contextlib.suppress(BadInputError):
        network.parse(kept, password)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("id_ed25519.pub", f"{KEY}\n"),
        ("authorized_keys.txt", f"# mine\r\n\r\n{KEY}".encode("utf-16")),
        (
            "ssh key",
            '---- BEGIN SSH2 PUBLIC KEY ----\r\nComment: "a\\\r\nb"\r\n'
            f"{KEY[12:76]}\r\n{KEY[76:]}\r\n---- END SSH2 PUBLIC KEY ----\r\n",
        ),
    ],
)
def test_a_key_opens_ssh_for_as_long_as_it_is_on_the_drive(box, name, content):
    box.boot({name: content})
    assert box.read(provision.AUTHORIZED_KEYS) == f"{KEY}\n"
    assert "not a whole public key" in box.boot({name: KEY[:-8]})
    assert box.read(provision.AUTHORIZED_KEYS) == f"{KEY}\n"
    (box.drive / name).unlink()
    box.boot()
    assert box.read(provision.AUTHORIZED_KEYS) is None


def test_a_private_key_is_moved_off_the_drive(box):
    key = PRIVATE_KEY.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption()
    )
    assert "needs the public one" in box.boot({"id_ed25519": key})
    assert not holds(box.drive, "PRIVATE KEY")
    assert key in contents(box.root / provision.OWN).values()


def test_a_password_is_set_and_wiped(box):
    assert "at least 12" in box.boot({"password.txt": "too-short"})
    box.boot({"Password.txt.txt": "a good long café\r\n".encode("utf-16")})
    with contextlib.closing(database.connect(box.data)) as db:
        assert access.is_password(db, "owner", "a good long café")
    assert not holds(box.drive, "good long") and not holds(box.drive, "too-short")


@pytest.mark.parametrize("within", ["", "office/", "My Office/office (1)/", "zip:", "zip:a\\b\\"])
def test_an_office_however_it_was_packed(box, within):
    inner = within.removeprefix("zip:")
    files = an_office(inner) | {f"{inner}._deskbell.yaml": b"\0", f"{inner}agents/Thumbs.db": b"\0"}
    files["__MACOSX/office/deskbell.yaml"] = b"\0"
    assert "now the box's office" in box.boot(
        files if inner == within else {"Office.ZIP": zipped(box.root, files)}
    )
    assert contents(box.office) == an_office()
    assert not holds(box.drive, SECRET)
    assert "office" not in box.boot()


def test_an_office_as_notepad_and_a_mac_saved_it(box):
    files = an_office()
    text = files.pop("deskbell.yaml").decode().replace("America/New_York", "America/Denver")
    files["Deskbell.yaml.txt"] = text.replace("\n", "\r\n").encode("utf-16")
    files["scripts/hello"] = b"\xef\xbb\xbf#!/bin/sh\r\necho\r\n"
    files[unicodedata.normalize("NFD", "knowledge/café.md.txt")] = b"# Coffee\nIt is free.\n"
    box.boot({f"office/{name}": content for name, content in files.items()})
    assert (box.office / "deskbell.yaml").read_text() == text
    assert (box.office / "knowledge/café.md").exists()
    assert (box.office / "scripts/hello").read_bytes() == b"#!/bin/sh\necho\n"
    assert (box.office / "scripts/hello").stat().st_mode & 0o100
    assert (box.root / "etc/localtime").readlink().name == "Denver"


def test_nothing_is_lost_when_an_office_is_replaced(box):
    for number in range(3):
        report = box.boot(an_office("in/office/", edition=b"%d" % number) | {"in/letter.txt": "Dear Sam"})
    assert {path.read_text() for path in box.data.glob("office.replaced-*/edition")} == {"0", "1"}
    assert (box.office / "edition").read_text() == "2"
    assert "/var/lib/deskbell/office.replaced-" in report
    assert holds(box.root / provision.OWN, "Dear Sam")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (an_office("o/", **{"deskbell.yaml": b"timezone: Mars\n"}), "deskbell.yaml:1: "),
        (an_office("o/", **{"secrets.yaml": f"- {SECRET}".encode()}), "secrets.yaml:1: "),
        (an_office("one/") | an_office("two/"), "an office in 'one' and another in 'two'"),
        (an_office("o/", **{"deskbell.yaml.txt": b""}), "two files stand for deskbell.yaml"),
        ({"secrets.yaml": SECRET}, "no deskbell.yaml"),
        ({"office.zip": f"PK\3\4{SECRET}"}, "damaged"),
    ],
)
def test_a_wrong_office_leaves_the_drive_and_changes_nothing(box, files, cause):
    box.boot(an_office("office/"))
    assert cause in box.boot(files | {"network.txt": FIXED})
    assert cause in box.read(provision.CONSOLE)
    assert contents(box.office) == an_office()
    assert box.read(provision.NETWORKD)
    assert not holds(box.drive, SECRET)
    assert all(any(box.root.glob(f"{provision.OWN}/*/{name}")) for name in files)


def test_an_office_that_could_not_answer_for_want_of_a_model_is_refused(box, monkeypatch):
    monkeypatch.setenv("DESKBELL_MODELS", str(box.root / "none"))
    assert "it needs " in box.boot(an_office("office/"))
    assert not box.office.exists()


def test_a_zip_stays_within_the_office_and_its_limits(box, monkeypatch):
    box.boot({"o.zip": zipped(box.root, an_office() | {"../out": b"", "/absolute": b""})})
    assert contents(box.office) == an_office(absolute=b"")
    assert not (box.data / "out").exists()
    monkeypatch.setattr(office, "LARGEST_MB", 1)
    assert "up to 5000 files" in box.boot({"o.zip": zipped(box.root, an_office(big=bytes(1_000_000)))})


def test_a_wipe_that_the_power_cut_short_is_finished_and_not_taken_for_an_office(box):
    box.boot(an_office(".taken/x/office/") | {"$RECYCLE.BIN/S-1/$R1.yaml": SECRET})
    assert not box.office.exists()
    assert not holds(box.drive, SECRET)


def test_an_unknown_file_is_named_and_left_unless_it_may_hold_a_secret(box):
    report = box.boot({"netwrok.txt": FIXED, "wifi.txt": f"password: {SECRET}", "pasword.txt": SECRET})
    assert "netwrok.txt was NOT used: the box knows no such name" in report
    assert not holds(box.drive, SECRET)
    assert (box.drive / "netwrok.txt").read_text() == FIXED


def wifi_in(text):
    return network.parse(*network.without_password(f"wifi country: US  # here\n{text}".splitlines())).wifi


@pytest.mark.parametrize(
    "typed", ['"correct horse"  # new', "'correct horse'", "\u2018correct horse\u2019", "correct\xa0horse"]
)
def test_a_wifi_password_is_read_as_it_was_meant(typed):
    wifi = wifi_in(f'wifi name: "Office #2"\nwifi password: {typed}')
    assert wifi == network.Wifi("Office #2", "correct horse", "US")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wifi name: Office\nwifi password: correct horse  # new", "put 'wifi password' between quotes"),
        ("wifi name: Office #2\nwifi password: correct horse", "put 'wifi name' between quotes"),
        ("wifi password: correct horse", "'wifi name' is missing"),
    ],
)
def test_unclear_wifi_settings_are_refused(text, cause):
    with pytest.raises(BadInputError, match=cause):
        wifi_in(text)
