"""Mail from a real server to a real SMTP server, over TLS, and through kills and hangs."""

import pytest
import trustme

from accounts import tasks
from accounts.services import identity, mail
from runtime import task_store
from tests.support.clients import PASSWORD, Person, fresh_nick, play
from tests.support.patience import be_patient
from tests.support.server import Server
from tests.support.settings import settings_with
from tests.support.smtp import SmtpServer
from tests.support.tasks import run_tasks
from tests.support.waiting import TIMEOUT_SECONDS, eventually

ADDRESS = "ola@example.org"
PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def smtp():
    with SmtpServer() as smtp:
        yield smtp


def never_run_tasks():
    task_store.due_heads = dict
    mail.MAX_WAIT_SECONDS = 0


def sign_up(server, address=ADDRESS):
    member = Person(server)
    assert member.post(
        "/accounts/signup/", nick=fresh_nick(), email=address, **PASSWORDS
    ).is_redirect
    return member


def path_in_letter(smtp):
    return "/" + smtp.link_for(ADDRESS).split("/", 3)[3]


@pytest.fixture
def authority(tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    return authority


@pytest.fixture
def send_through(db, settings):
    """Runs one of the site's mail tasks in this process, with the settings from an EMAIL_URL."""

    def send(url):
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        configured = settings_with(EMAIL_URL=url.replace("//", "//ola@example.org:a%2Fb%23c@"))
        for name, value in vars(configured).items():
            if name.startswith("EMAIL_"):
                setattr(settings, name, value)
        user = identity.create_guest("*Żaba")
        tasks.send_security_alert.enqueue(
            user_id=user.pk, address=ADDRESS, template="changed", language="pl"
        )
        run_tasks()

    return send


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_mail_is_sent_over_tls_with_a_log_in(send_through, authority, scheme):
    with SmtpServer(scheme, authority.issue_cert("127.0.0.1")) as smtp:
        send_through(smtp.url)
    assert smtp.logins == [("ola@example.org", "a/b#c")]
    assert "Żaba" in smtp.letter_for(ADDRESS)


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
@pytest.mark.parametrize("fault", ["unknown authority", "another name"])
def test_nothing_is_sent_to_a_server_with_a_bad_certificate(
    send_through, authority, scheme, fault, caplog
):
    issuer = trustme.CA() if fault == "unknown authority" else authority
    certificate = issuer.issue_cert("mail.example" if fault == "another name" else "127.0.0.1")
    with SmtpServer(scheme, certificate) as smtp:
        send_through(smtp.url)
    assert "retried: Mail could not be sent: SSLCertVerificationError" in caplog.text
    assert smtp.logins == smtp.letters == []


def test_starttls_never_falls_back_to_plain_text(send_through, smtp, caplog):
    send_through(smtp.url.replace("smtp:", "smtp+tls:"))
    assert (smtp.letters, "SMTPNotSupportedError" in caplog.text) == ([], True)


@pytest.mark.slow
def test_mail_survives_a_kill_before_its_task_and_one_in_the_middle(
    tmp_path, smtp, either_database
):
    settings = {"EMAIL_URL": smtp.url, **either_database}
    with Server(tmp_path, prepare=never_run_tasks, **settings) as first:
        member = sign_up(first)
        assert "is waiting to be sent" in member.http.get("/").text
    assert smtp.letters == []

    with Server(tmp_path, prepare=be_patient, **settings) as server:
        member = member.on_another_device(server)
        eventually(lambda: "The link has been sent" in member.http.get("/accounts/email/").text)
        assert member.http.get(path_in_letter(smtp)).is_redirect

        smtp.is_answering.clear()
        assert Person(server).post("/accounts/password/forgotten/", email=ADDRESS).is_redirect
        eventually(smtp.is_holding.is_set)
        server.kill()
        smtp.is_answering.set()
        server.start()
        assert Person(server).post(path_in_letter(smtp), **PASSWORDS).headers["location"] == "/"
        assert smtp.letters == []


def test_pages_report_the_first_attempt_and_a_hang_stalls_no_move_or_shutdown(tmp_path, smtp):
    with Server(tmp_path, prepare=be_patient, EMAIL_URL=smtp.url) as server:
        blue = sign_up(server)
        assert f"We have sent a link to {ADDRESS}" in blue.http.get("/").text
        blue.http.get(path_in_letter(smtp))
        smtp.refuses = True
        red = sign_up(server, "red@example.org")
        assert "could not be sent. We will keep trying" in red.http.get("/").text
        game = blue.start_game(red)
        sockets = blue.sit_at(game), red.sit_at(game)

        # The letter's time-out would outlast the wait for the exit.
        smtp.is_answering.clear()
        Person(server).post("/accounts/password/forgotten/", email=ADDRESS)
        eventually(smtp.is_holding.is_set)
        play(*sockets, ["aa", "bb"])
        server.process.terminate()
        assert server.process.wait(TIMEOUT_SECONDS) == 0
    log = server.log.read_text()
    assert ("451 Not today" in log, "example.org" in log) == (True, False)
