"""Writes a message or an alert as an e-mail, and hands it to the office's mail server."""

import asyncio
import contextlib
import functools
import ssl
from collections.abc import AsyncIterator, Mapping
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path
from typing import Any

import aiosmtplib

from appliance.config.mail import Mail
from appliance.config.templates import render
from appliance.language.pack.mail import MailWords
from appliance.tools.errors import StepError
from appliance.tools.messages.note import one_line

REPLY_WITHIN_S, SENT_WITHIN_S = 60, 180
LONGEST_SUBJECT = 200


def compose(mail: Mail, words: MailWords, message: Mapping[str, Any], to: str, message_id: str) -> bytes:
    subject, body = (render(template, {"message": message}) for template in (words.subject, words.body))
    return write(mail, to, subject, body, at=message["at"], message_id=message_id, urgent=message["urgent"])


def write(mail: Mail, to: str, subject: str, body: str, *, at: str, message_id: str, urgent: bool) -> bytes:
    """A caller's words reach the subject and the body, and nothing else."""
    letter = EmailMessage(SMTP)
    letter["From"] = Address(mail.sender_name, addr_spec=mail.sender_address)
    letter["To"] = to
    # The library decodes "=?...?=" in what it is given, and would write out a line break hidden in one.
    letter["Subject"] = one_line(subject).replace("=?", "= ?")[:LONGEST_SUBJECT].strip()
    letter["Date"] = datetime.fromisoformat(at)
    letter["Message-ID"] = message_id
    letter["Auto-Submitted"] = "auto-generated"  # RFC 3834: no out-of-office replies
    if urgent:
        letter["Importance"] = "high"
    letter.set_content(body, cte="quoted-printable")
    return letter.as_bytes()


async def send(mail: Mail, to: str, letter: bytes) -> None:
    async with _session(mail, to, REPLY_WITHIN_S) as server:
        await server.sendmail(mail.sender_address, [to], letter)


async def rehearse(mail: Mail, to: str | None, reply_within_s: float) -> None:
    """Logs in and names the sender and the recipient, and leaves before there is a letter."""
    async with _session(mail, to or "", reply_within_s) as server:
        await server.mail(mail.sender_address)
        if to:
            await server.rcpt(to)


@contextlib.asynccontextmanager
async def _session(mail: Mail, to: str, reply_within_s: float) -> AsyncIterator[aiosmtplib.SMTP]:
    try:
        server = aiosmtplib.SMTP(
            hostname=mail.server,
            port=mail.port,
            username=mail.username,
            password=mail.password.get_secret_value() if mail.password else None,
            use_tls=mail.security == "tls",
            start_tls=mail.security == "starttls",  # never None, which would settle for clear text
            tls_context=await asyncio.to_thread(_trusting, mail.ca_file),
            timeout=reply_within_s,
        )
        with contextlib.closing(server):
            async with asyncio.timeout(SENT_WITHIN_S):
                await server.connect()
                yield server
            with contextlib.suppress(aiosmtplib.SMTPException, OSError):  # it has been accepted
                await server.quit(timeout=2)
    except (aiosmtplib.SMTPException, OSError) as error:
        cause, may_pass = _explain(error, to)
        raise StepError(f"the mail server {mail.server}:{mail.port} {cause}", may_pass=may_pass) from None


@functools.cache
def _trusting(ca_file: Path | None) -> ssl.SSLContext:
    """Reading the system's authorities costs more than sending an e-mail."""
    return ssl.create_default_context(cafile=ca_file)


def _explain(error: BaseException, to: str) -> tuple[str, bool]:
    """The cause, and whether it may pass. Only a final no to this recipient or to this letter will not."""
    match error:
        case aiosmtplib.SMTPRecipientsRefused(recipients=[refusal, *_]) | (
            aiosmtplib.SMTPRecipientRefused() as refusal
        ):
            # 530 and 5.7.x are about who may relay, which the owner can mend.
            is_about_us = refusal.code == 530 or refusal.message.startswith("5.7.")
            return f"refused {to} ({_reply(refusal)})", refusal.code < 500 or is_about_us
        case aiosmtplib.SMTPDataError(code=code):  # its reply may quote the caller
            return f"refused the e-mail to {to} ({code})", code < 500
        case aiosmtplib.SMTPAuthenticationError(code=code):  # its reply may quote the password
            return f"refused the login ({code}); check mail.username and mail.password", True
        case aiosmtplib.SMTPSenderRefused():
            return f"refused the sender ({_reply(error)}); check mail.from and the login", True
        case aiosmtplib.SMTPResponseException():
            return f"answered {_reply(error)}", True
        case ssl.SSLCertVerificationError():
            remedy = "check mail.server and the clock, or name your own server's authority in mail.ca_file"
            return f"has a certificate that is not trusted ({error.verify_message}); {remedy}", True
        case ssl.SSLError():
            return f"does not speak TLS as expected ({error.reason}); check mail.port and mail.security", True
        case TimeoutError():
            return "did not answer in time; check mail.port and mail.security", True
        case aiosmtplib.SMTPException(__cause__=OSError() as cause):
            return _explain(cause, to)
        case OSError():
            return f"cannot be reached ({one_line(str(error))})", True
        case _:
            return f"cannot be used ({one_line(str(error))})", True


def _reply(error: aiosmtplib.SMTPResponseException) -> str:
    return one_line(f"{error.code} {error.message}")[:200]
