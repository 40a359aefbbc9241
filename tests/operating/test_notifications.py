"""Notifications from a real server, through a kill."""

from datetime import timedelta

from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from accounts.models import User
from games.models import Game
from notifications import services
from notifications.models import PushKey
from tests.support import users
from tests.support.clients import Person
from tests.support.patience import be_patient
from tests.support.push_service import PushService
from tests.support.server import Server
from tests.support.smtp import SmtpServer
from tests.support.waiting import eventually

ADDRESS = "red@example.org"


def public_keys():
    return list(PushKey.objects.values_list("public_key", flat=True))


def give_address(nick):
    User.objects.filter(nick=nick).update(email=ADDRESS)


def make_a_warning_due(nick):
    give_address(nick)
    Game.objects.update(warn_at=0)


def let_time_pass():
    """Brings the delayed push forward, and counts the tasks that wait."""
    return DBTaskResult.objects.update(run_after=timezone.now())


def push_only_when_told_to():
    be_patient()
    services.PUSH_DELAY = timedelta(hours=1)


def test_a_kill_between_a_move_and_its_notification_loses_nothing(tmp_path, either_database):
    with (
        SmtpServer() as smtp,
        PushService(tmp_path) as service,
        Server(
            tmp_path,
            prepare=push_only_when_told_to,
            EMAIL_URL=smtp.url,
            **service.environment,
            **either_database,
        ) as server,
    ):
        [key] = server.backstage(public_keys)
        blue, red, browser = (
            users.new_member(server),
            users.new_member(server),
            service.new_browser(),
        )
        token = {"X-CSRFToken": red.http.cookies["csrftoken"]}
        assert red.http.post("/inbox/push/", json=browser.subscription, headers=token).is_success
        game_id = blue.start_game(red, clock="days")
        blue.sit_at(game_id).move("aa")
        server.kill()
        assert (server.backstage(let_time_pass), browser.requests) == (1, 0)

        server.start()
        assert eventually(lambda: browser.texts) == [f"It is your turn against {blue.nick}."]
        assert service.signing_keys == {key}

        server.kill()
        server.backstage(make_a_warning_due, red.nick)
        server.start()
        assert f"{server.url}/games/{game_id}/" in smtp.letter_for(ADDRESS)


def test_a_password_link_passes_pushes_that_hang_and_names_the_site_s_host(tmp_path):
    origins = {"KROPKI_ORIGINS": "http://kropki.example"}
    with (
        SmtpServer() as smtp,
        PushService(tmp_path) as service,
        Server(
            tmp_path,
            prepare=push_only_when_told_to,
            EMAIL_URL=smtp.url,
            **origins,
            **service.environment,
        ) as server,
    ):
        blue, red, browser = (
            users.new_member(server),
            users.new_member(server),
            service.new_browser(),
        )
        token = {"X-CSRFToken": red.http.cookies["csrftoken"]}
        assert red.http.post("/inbox/push/", json=browser.subscription, headers=token).is_success
        browser.is_answering.clear()
        for _ in range(5):
            blue.sit_at(blue.start_game(red, clock="days")).move("aa")
        server.backstage(give_address, red.nick)
        server.backstage(let_time_pass)
        eventually(lambda: browser.requests)

        assert Person(server).post("/accounts/password/forgotten/", email=ADDRESS).is_redirect
        [letter] = eventually(lambda: smtp.letters)
        assert browser.messages == []
        assert smtp.greetings == ["kropki.example"]
        assert letter["Message-ID"].endswith("@kropki.example>")
