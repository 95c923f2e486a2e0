"""Public keys, as OpenSSH and PuTTY save them."""

import base64
import re
from collections.abc import Iterator

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_ssh_public_key

from appliance.errors import BadInputError

NAMES = re.compile(r".*\.(pub|ppk|pem)|authori[sz]ed.?keys?|ssh.?(keys?)?|id_\w+")

_KEY = re.compile(r"(?<!\S)(ssh-(ed25519|rsa)|ecdsa-|sk-)\S*\s+\S+")
_PUTTY = re.compile(r"---- BEGIN SSH2 PUBLIC KEY ----\n(.*?)---- END SSH2 PUBLIC KEY ----", re.DOTALL)


def is_private(content: bytes) -> bool:
    return bool(re.search(rb"PRIVATE KEY|PuTTY-User-Key-File", content.replace(b"\0", b"")))


def authorized(lines: list[str]) -> Iterator[str]:
    """Lines for sshd, with any options that they came with."""
    text = _PUTTY.sub(_as_openssh, "\n".join(line.strip() for line in lines))
    keys = [line for line in text.split("\n") if line and not line.startswith("#")]
    if not keys:
        raise BadInputError("it has no key; paste in a public one, which starts with ssh-ed25519 or the like")
    for number, line in enumerate(keys, 1):
        try:
            load_ssh_public_key(found[0].encode() if (found := _KEY.search(line)) else b"")
        except ValueError, UnsupportedAlgorithm:
            raise BadInputError(
                f"key {number} is not a whole public key on one line, starting with ssh-ed25519 or the like"
            ) from None
        yield line


def _as_openssh(block: re.Match[str]) -> str:
    """RFC 4716: headers, which a backslash continues, then base64 that starts with the key's type."""
    body = "".join(line for line in block[1].replace("\\\n", "").split("\n") if ":" not in line)
    try:
        key = base64.b64decode(body)
        return f"{key[4 : 4 + int.from_bytes(key[:4])].decode()} {body}"
    except ValueError:
        return block[0]
