"""Reaching a server and logging in, with the likely cause where that fails."""

import re
import socket
import ssl
from contextlib import suppress
from typing import Any

from imapclient import IMAPClient, SocketTimeout

from mailwren.sources.imap.server import Secret, SecretGetter, Security, Server
from mailwren.sources.imap_url import is_loopback
from mailwren.sources.protocol import SignInError, SourceUnavailableError

CONNECT_SECONDS = 15.0
ANSWER_SECONDS = 60.0
_PASSING = re.compile(r"\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG|THROTTLED|OVERQUOTA)\]|too many|try again later", re.I)
_CHECK_PORT = "Check the port: TLS is usually on 993, and STARTTLS on 143"


def sign_in(server: Server, get_secret: SecretGetter) -> Any:
    """An IMAPClient that is logged in."""
    if server.security is Security.NONE and not is_loopback(server.host):
        raise SignInError(f"The password would go to {server.host} in clear text", "Use TLS or STARTTLS")
    secret = get_secret()  # first, as a server does not wait while the owner unlocks a keyring
    client = _connect(server)
    try:
        _log_in(client, server, secret)
    except BaseException:
        hang_up(client)
        raise
    return client


def hang_up(client: Any) -> None:
    with suppress(OSError):
        client.shutdown()


def _trust(server: Server) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=server.ca_file)
    except OSError:
        raise SignInError(
            f"The CA file {server.ca_file} is missing or holds no certificate", "Name a file in PEM format"
        ) from None


def _connect(server: Server) -> Any:
    trust = None if server.security is Security.NONE else _trust(server)
    timeout = SocketTimeout(CONNECT_SECONDS, ANSWER_SECONDS)
    client = None
    try:
        client = IMAPClient(
            server.host, server.port, ssl=server.security is Security.TLS, ssl_context=trust, timeout=timeout
        )
        # imaplib would log or keep every line, secrets among them.
        client._imap.debug, client._imap._log = 0, lambda line: None
        if server.security is Security.STARTTLS:
            client.starttls(trust)
    except (OSError, UnicodeError, IMAPClient.Error) as error:
        if client:
            hang_up(client)
        raise _unreachable(server, error, greeted=client is not None) from None
    # Folder names stay as the server spells them, byte for byte.
    client.folder_encode, client._imap._encoding = False, "latin-1"
    return client


def _unreachable(server: Server, error: Exception, *, greeted: bool) -> SourceUnavailableError:
    where = f"{server.host} on port {server.port}"
    match error:
        case ssl.SSLCertVerificationError():
            return SignInError(
                f"The certificate of {server.host} cannot be trusted ({error.verify_message.rstrip('.')})",
                "Check the host name; if the server signs its own certificate, name that with --ca-file",
            )
        case socket.gaierror() | UnicodeError():
            return SourceUnavailableError(f"No host {server.host} was found", "Check its spelling and your network")
        case ConnectionRefusedError():
            return SourceUnavailableError(f"Nothing answers at {where}", "Check the port, and that the server runs")
        case TimeoutError():
            return SourceUnavailableError(f"{where} does not answer", f"{_CHECK_PORT}. Check your network too")
        case ssl.SSLError() if not isinstance(error, ssl.SSLEOFError):
            return SourceUnavailableError(f"{where} does not speak TLS", _CHECK_PORT)
        case OSError():
            return SourceUnavailableError(f"{where} cannot be reached ({error.strerror})", "Check your network")
    if greeted and not isinstance(error, IMAPClient.AbortError):
        return SignInError(f"{where} offers no STARTTLS, so the password was not sent", _CHECK_PORT)
    return SourceUnavailableError(f"{where} hung up or does not speak IMAP", _CHECK_PORT)


def _log_in(client: Any, server: Server, secret: Secret) -> None:
    if re.search(r"[\0\r\n\x01\ud800-\udfff]", server.user + secret.value):
        raise SignInError("The user name or the password is not one line of text", "Enter it again")
    try:
        _authenticate(client._imap, server.user, secret)
    except (OSError, IMAPClient.Error) as error:
        # What the server said is never shown: some repeat the command, password and all.
        lost = isinstance(error, OSError | IMAPClient.AbortError) and "[AUTH" not in str(error)
        if lost or _PASSING.search(str(error)):
            raise SourceUnavailableError(f"{server.host} takes no login just now", "Try again later") from None
        advice = "Sign in again for a new token" if secret.is_token else "Check the user name and the password"
        raise SignInError(
            f"{server.host} refused the login of {server.user}", server.login_advice.removesuffix(".") or advice
        ) from None


def _authenticate(imap: Any, user: str, secret: Secret) -> None:
    # IMAPClient's own logins take only ASCII, leave the user name unquoted, and report a lost line as a refusal.
    is_simple = (user + secret.value).isascii() and "LOGINDISABLED" not in imap.capabilities
    if secret.is_token:
        _sasl(imap, "XOAUTH2", f"user={user}\x01auth=Bearer {secret.value}\x01\x01")
    elif "AUTH=PLAIN" in imap.capabilities and not is_simple:
        _sasl(imap, "PLAIN", f"\0{user}\0{secret.value}")
    elif "LOGINDISABLED" in imap.capabilities:
        raise IMAPClient.Error("it takes no passwords")
    else:
        imap.literal = None if is_simple else secret.value.encode()
        password = _quoted(secret.value) if is_simple else None
        status, said = imap._simple_command("LOGIN", _quoted(user), password)
        if status != "OK":
            raise IMAPClient.Error(said[-1])
        imap.state = "AUTH"


def _quoted(text: str) -> bytes:
    return b'"%s"' % re.sub(r'(["\\])', r"\\\1", text).encode()


def _sasl(imap: Any, mechanism: str, answer: str) -> None:
    answers = iter([answer.encode()])  # a second challenge explains a refusal, and wants an empty line
    imap.authenticate(mechanism, lambda _: next(answers, b""))
