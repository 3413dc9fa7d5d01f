"""Signing in, staying connected, and waiting for news."""

import logging
import threading
import traceback
from contextlib import closing

import pytest
from dovecot import ODD_PASSWORD, ODD_USER, PASSWORD, free_ports
from proxy import Fault, Listener, Proxy
from support import letter

from mailwren.sources.imap import connection, signing_in
from mailwren.sources.imap.server import Secret, Security, Server
from mailwren.sources.imap.source import Imap
from mailwren.sources.protocol import SignInError, SourceUnavailableError


def failure_of(source):
    with closing(source), pytest.raises(SourceUnavailableError) as caught:
        source.check()
    assert "\n" not in str(caught.value)
    return caught.value


def names(source):
    with closing(source):
        return [folder.name for folder in source.folders()]


@pytest.mark.parametrize("security", [Security.TLS, Security.STARTTLS])
def test_a_certificate_is_always_verified(dovecot, empty_account, security):
    port = dovecot.tls_port if security is Security.TLS else dovecot.port
    assert names(empty_account.source(port, security=security, ca_file=dovecot.ca_file)) == ["INBOX"]
    for wrong, cause in [
        ({}, "cannot be trusted"),
        ({"ca_file": dovecot.ca_file, "host": "localhost"}, "mismatch"),
        ({"ca_file": __file__}, "holds no certificate"),
    ]:
        error = failure_of(empty_account.source(port, security=security, **wrong))
        assert isinstance(error, SignInError) and cause in str(error)


def test_no_password_travels_in_clear_text(empty_account, proxy, monkeypatch):
    proxy.rewrite = lambda line: line.replace(b" STARTTLS", b"")
    assert "offers no STARTTLS" in str(failure_of(empty_account.source(proxy.port, security=Security.STARTTLS)))
    assert set(proxy.commands) <= {"CAPABILITY"}
    monkeypatch.setattr(signing_in, "_connect", lambda server: pytest.fail("it connected"))
    assert "clear text" in str(failure_of(empty_account.source(host="mail.invalid")))


def test_a_wrong_port_is_named(dovecot, empty_account, monkeypatch):
    class Web(Listener):
        def serve(self, client):
            client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    assert "Nothing answers" in str(failure_of(empty_account.source(*free_ports())))
    assert "does not speak TLS" in str(failure_of(empty_account.source(security=Security.TLS)))
    with Web() as web:
        assert "does not speak IMAP" in str(failure_of(empty_account.source(web.port)))
    monkeypatch.setattr(signing_in, "CONNECT_SECONDS", 0.1)
    assert "does not answer" in str(failure_of(empty_account.source(dovecot.tls_port)))


def test_a_wrong_host_is_named(empty_account, monkeypatch):
    def no_such_host(*_, **__):
        raise signing_in.socket.gaierror

    source = empty_account.source(host="mail.invalid", security=Security.TLS)
    monkeypatch.setattr(signing_in.socket, "getaddrinfo", no_such_host)
    assert "No host mail.invalid" in str(failure_of(source))


def test_a_refused_login_is_tried_once_and_gives_the_providers_advice(empty_account, proxy):
    error = failure_of(empty_account.source(proxy.port, password="wrong", login_advice="Make an app password"))
    assert isinstance(error, SignInError) and str(error).endswith("Make an app password.")
    assert len(proxy.sent("^LOGIN|^AUTH")) == 1


@pytest.mark.parametrize("fault", [Fault.CUT_AFTER, "NO [UNAVAILABLE] Come back soon"])
def test_a_passing_failure_is_no_refused_login(empty_account, proxy, fault):
    proxy.once("^LOGIN", fault)
    assert not isinstance(failure_of(empty_account.source(proxy.port)), SignInError)


def test_a_login_is_not_enough_if_the_inbox_stays_shut(empty_account, proxy):
    proxy.once("^EXAMINE", "BAD User is authenticated but not connected.")
    assert "IMAP is switched on" in str(failure_of(empty_account.source(proxy.port)))


def test_no_secret_reaches_an_error_or_a_log(empty_account, proxy, caplog):
    caplog.set_level(logging.DEBUG)
    names(empty_account.source(user=ODD_USER, password=ODD_PASSWORD))
    proxy.meddle = lambda command: f"BAD What is {command}" if command.startswith("LOGIN") else None
    told = "".join(traceback.format_exception(failure_of(empty_account.source(proxy.port)))) + caplog.text
    assert PASSWORD not in told and "pä" not in told and "AUTHENTICATE" not in told


@pytest.mark.parametrize("hidden", [b"nothing", b" AUTH=PLAIN"])
def test_any_password_and_user_name_will_do(empty_account, proxy, hidden):
    proxy.rewrite = lambda line: line.replace(hidden, b"")
    assert names(empty_account.source(proxy.port, user=ODD_USER, password=ODD_PASSWORD)) == ["INBOX"]
    assert names(empty_account.source(proxy.port, user='office\\robin "r"')) == ["INBOX"]
    assert "one line" in str(failure_of(empty_account.source(proxy.port, password="two\r\nlines")))


def test_a_token_is_sent_by_xoauth2_and_asked_for_at_each_login(dovecots):
    tokens = iter([PASSWORD, "expired"])
    dovecot = dovecots(settings="auth_mechanisms = plain xoauth2")
    with Proxy(dovecot.port) as proxy:
        server = Server("127.0.0.1", proxy.port, "robin", Security.NONE)
        source = Imap(server, lambda: Secret(next(tokens), is_token=True))
        assert names(source) == ["INBOX"]
        error = failure_of(source)
    assert isinstance(error, SignInError) and "new token" in str(error)
    assert proxy.sent("^LOGIN|^AUTH") == ["AUTHENTICATE XOAUTH2"] * 2


def test_it_names_itself_to_a_server_that_insists(empty_account, proxy):
    proxy.meddle = lambda command: "NO Unsafe Login" if "INBOX" in command and not proxy.sent("^ID ") else None
    with closing(empty_account.source(proxy.port)) as source:
        source.check()
    assert proxy.sent("^ID ") == ['ID ("name" "mailwren")']


@pytest.mark.parametrize(("fault", "cause"), [(Fault.CUT_AFTER, "broke"), (Fault.STALL, "stopped answering")])
def test_a_source_works_again_after_a_failure(empty_account, proxy, fault, cause):
    with closing(empty_account.source(proxy.port)) as source:
        source.check()
        source._connection.client.socket().settimeout(0.2 if fault is Fault.STALL else 30)
        proxy.once("^LIST", fault)
        with pytest.raises(SourceUnavailableError, match=cause):
            source.folders()
        assert names(source) == names(source) == ["INBOX"]


def test_a_connection_that_died_unused_is_replaced_in_silence(empty_account, proxy, monkeypatch):
    source = empty_account.source(proxy.port)
    source.check()
    proxy.cut()
    monkeypatch.setattr(connection, "_TRUSTED_SECONDS", -1)
    assert names(source) == ["INBOX"]


def test_a_source_that_is_kept_does_not_grow(empty_account):
    with closing(empty_account.source()) as source:
        source.check()
        for _ in range(3):
            empty_account.put("INBOX", letter())
            source.folders()
        imap = source._connection.client._imap
        assert not imap.untagged_responses and not imap.tagged_commands


def test_waiting_misses_nothing_during_or_between_calls(empty_account, proxy):
    with closing(empty_account.source(proxy.port)) as source:
        assert source.wait(60)
        assert not source.wait(0.05)
        empty_account.put("INBOX", letter())
        assert source.wait(60)
        assert not source.wait(0)
        delivery = threading.Thread(target=empty_account.put, args=("INBOX", letter()))
        proxy.meddle = lambda command: delivery.start() if command == "IDLE" else None
        assert source.wait(60)
        delivery.join()


def test_news_in_one_packet_with_the_go_ahead_is_seen(empty_account, proxy):
    proxy.rewrite = lambda line: line + b"* 1 EXISTS\r\n" * line.startswith(b"+")
    with closing(empty_account.source(proxy.port)) as source:
        assert source.wait(0) and source.wait(60)
    assert len(proxy.sent("^IDLE")) == 1


def test_waiting_notices_a_dead_line_and_then_assumes_news(empty_account, proxy):
    with closing(empty_account.source(proxy.port)) as source:
        source.wait(0)
        proxy.once("^IDLE", Fault.STALL)
        source._connection.client.socket().settimeout(0.2)
        with pytest.raises(SourceUnavailableError):
            source.wait(60)
        assert source.wait(60)


def test_waiting_without_idle_polls(dovecots):
    dovecot = dovecots("IDLE")
    with Proxy(dovecot.port) as proxy, closing(dovecot.account().source(proxy.port)) as source:
        assert source.wait(0) and source.wait(0.01)
    assert not proxy.sent("^IDLE")


def test_a_source_outlives_a_restart_of_the_server(own_dovecot):
    with closing(own_dovecot.account("Travel")) as account, closing(account.source()) as source:
        source.check()
        own_dovecot.stop()
        for _ in range(2):
            with pytest.raises(SourceUnavailableError):
                source.folders()
        own_dovecot.start()
        assert sorted(names(source)) == sorted(account.folders())
