"""Notifications on their way out to a stand-in push service."""

import re
from datetime import timedelta
from threading import Timer

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.http import http_date
from django_tasks_db.models import DBTaskResult

from accounts.models import User
from accounts.services import identity
from games import notifications
from games.lobby import invitations
from games.models import Invitation
from games.play.policy import policy_of
from kropki import Options
from kropki.clock import TimeControl
from notifications import push, services
from notifications.models import PushSubscription
from players.services import deletion
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE, RED
from tests.support.push_service import Browser, PushService
from tests.support.tasks import run_tasks

TOMORROW = timedelta(days=1)
RED_TO_MOVE = "It is your turn against Żaneta."


@pytest.fixture
def service(tmp_path, settings, monkeypatch, smtp):
    with PushService(tmp_path) as service:
        settings.PUSH_HOSTS = [service.host]
        for name, value in service.environment.items():
            monkeypatch.setenv(name, value)
        yield service


def subscribe(client, subscription):
    return client.post("/inbox/push/", subscription, content_type="application/json")


@pytest.fixture
def new_browser(service, client_of, other):
    """One of Bartek's, who plays Red."""

    def subscribed():
        browser = service.new_browser()
        browser.client = client_of(other)
        assert subscribe(browser.client, browser.subscription).status_code == 200
        return browser

    return subscribed


def test_each_browser_gets_the_turn_once_in_the_member_s_language(
    service, new_browser, correspondence_game
):
    browsers = new_browser(), new_browser()
    User.objects.update(language="uk")
    game = correspondence_game().play("aa")
    run_tasks()
    run_tasks()
    for browser in browsers:
        [message] = browser.messages
        assert (message["url"], "Żaneta" in message["text"], "хід" in message["text"]) == (
            game.url,
            True,
            True,
        )
    assert service.signing_keys == {browser.client.get("/inbox/settings/").context["push_key"]}


def test_nothing_is_pushed_that_was_read_or_is_over_or_is_not_wanted(
    new_browser, correspondence_game, other
):
    browser = new_browser()
    services.mark_read(other, correspondence_game().play("aa").url)
    correspondence_game().play("aa bb")
    run_tasks()
    browser.client.post("/inbox/settings/", {"push": ["result"]})
    correspondence_game().play("aa")
    correspondence_game().won_by(BLUE)
    run_tasks()
    assert browser.texts == ["You lost against Żaneta."]


def test_an_offer_with_a_move_is_one_push(new_browser, correspondence_game):
    browser, game = new_browser(), correspondence_game()
    game.send(BLUE, "offer", kind="draw")
    game.play("aa")
    run_tasks()
    assert browser.texts == [RED_TO_MOVE]


@pytest.mark.parametrize("status", [500, 503])
def test_a_failure_is_retried_later_and_later_for_that_browser_alone(
    new_browser, correspondence_game, status
):
    failing, working = new_browser(), new_browser()
    failing.status, waits = status, []
    correspondence_game().play("aa")
    for _ in range(2):
        run_tasks()
        waits.append(DBTaskResult.objects.get().run_after - timezone.now())
    assert waits[1] > 3 * waits[0] > timedelta()
    failing.status = 201
    run_tasks()
    assert failing.texts == working.texts == [RED_TO_MOVE]


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (410, 1), (403, 2), (307, 2)])
def test_an_ended_subscription_gets_no_more_and_no_redirect_is_followed(
    service, new_browser, correspondence_game, status, tries, caplog
):
    browser, _working, elsewhere = new_browser(), new_browser(), service.new_browser()
    browser.status, browser.location = status, elsewhere.subscription["endpoint"]
    for _ in range(2):
        correspondence_game().play("aa")
        run_tasks()
    assert DBTaskResult.objects.count() == 0
    assert (browser.requests, elsewhere.requests, "/send/" in caplog.text) == (tries, 0, False)


def test_a_browser_learns_that_its_subscription_has_lapsed_and_replaces_it(
    service, new_browser, correspondence_game
):
    old, new, turned_off = new_browser(), service.new_browser(), new_browser()
    turned_off.client.post("/inbox/push/stop/")
    assert turned_off.client.get("/inbox/push/state/").content == b"{}"
    old.status = 410
    correspondence_game().play("aa")
    run_tasks()
    assert old.client.get("/inbox/push/state/").json()["has_lapsed"]
    subscribe(old.client, new.subscription)
    correspondence_game().play("aa")
    run_tasks()
    assert (new.texts, PushSubscription.objects.count()) == ([RED_TO_MOVE], 1)


@pytest.mark.parametrize(
    ("status", "retry_after", "minutes"),
    [
        (429, "600", 10),
        (406, "date", 20),
        (503, "1800", 30),
        (429, "soon", 1),
        (429, "9" * 30, 1440),
    ],
)
def test_a_service_that_asks_for_a_pause_gets_it(
    new_browser, correspondence_game, status, retry_after, minutes
):
    browser, date = new_browser(), http_date(timezone.now().timestamp() + 60 * minutes)
    browser.status = status
    browser.answer_headers = {"Retry-After": date if retry_after == "date" else retry_after}
    correspondence_game().play("aa")
    run_tasks()
    waits = [each.run_after - each.finished_at for each in DBTaskResult.objects.all()]
    assert [round(each / timedelta(minutes=1)) for each in waits] == [minutes]
    correspondence_game().play("aa")
    run_tasks()
    assert browser.requests == (3 if status == 503 else 1)


def test_a_refused_push_is_logged_with_its_reason_and_not_its_address(
    new_browser, correspondence_game, caplog
):
    browser = new_browser()
    browser.status = 403
    browser.answer = f"BadJwtToken for {browser.subscription['endpoint']}".encode()
    correspondence_game().play("aa")
    run_tasks()
    assert ("403 Forbidden BadJwtToken" in caplog.text, "/send/" in caplog.text) == (True, False)


def test_the_time_out_is_for_the_whole_attempt(
    new_browser, correspondence_game, monkeypatch, caplog
):
    monkeypatch.setattr(push, "TIMEOUT_SECONDS", 0.5)
    browser = new_browser()
    browser.is_answering.clear()
    last_resort = Timer(20, browser.is_answering.set)
    last_resort.start()
    correspondence_game().play("aa")
    run_tasks()
    last_resort.cancel()
    assert (browser.is_answering.is_set(), "TimeoutError" in caplog.text) == (False, True)


def test_a_timed_push_is_urgent_and_lasts_only_while_it_is_of_use(
    new_browser, correspondence_game, member, other
):
    def headers():
        run_tasks()
        return browser.headers["Urgency"], int(browser.headers["TTL"]), browser.headers["Topic"]

    browser = new_browser()
    invitations.invite(member, Options(), TimeControl(60_000), invitee=other)
    urgency, ttl, topic = headers()
    assert (urgency, 0 < ttl <= invitations.LIFETIME.total_seconds()) == ("high", True)
    assert re.fullmatch(r"[\w-]{1,32}", topic)
    correspondence_game().play("aa")
    assert headers() == ("normal", 24 * 60 * 60, None)

    sent = invitations.invite(other, Options(), TimeControl(60_000), invitee=member)
    game = invitations.accept(sent.pk, member)
    notifications.tell_player(notifications.CHAT, game, game.colour_of(other.pk))
    urgency, ttl, other_topic = headers()
    assert browser.texts[-1] == "Żaneta accepted your invitation."
    assert (urgency, ttl <= policy_of(game).first_move_ms / 1000, other_topic != topic) == (
        "high",
        True,
        True,
    )


def change_the_password(client):
    fields = {
        "current": PASSWORD,
        "password1": "kot i pies 7",
        "password2": "kot i pies 7",
    }
    assert client.post("/accounts/password/", fields).status_code == 302


def test_a_new_password_stops_the_pushes_in_every_browser_but_its_own(
    new_browser, correspondence_game
):
    own, elsewhere = new_browser(), new_browser()
    change_the_password(own.client)
    correspondence_game().play("aa")
    run_tasks()
    assert (own.requests, elsewhere.requests, PushSubscription.objects.count()) == (1, 0, 1)


@pytest.mark.parametrize(
    "end",
    [
        pytest.param(lambda user: identity.set_password(user, "kot i pies 7"), id="reset"),
        pytest.param(lambda user: Session.objects.update(expire_date=timezone.now()), id="expiry"),
        pytest.param(lambda user: Session.objects.all().delete(), id="cleared sessions"),
        pytest.param(lambda user: User.objects.filter(pk=user.pk).update(is_banned=True), id="ban"),
    ],
)
def test_a_subscription_ends_with_its_log_in_even_if_a_push_is_queued(
    new_browser, correspondence_game, other, end
):
    browser = new_browser()
    correspondence_game().play("aa")
    end(other)
    run_tasks()
    assert (browser.requests, PushSubscription.objects.count()) == (0, 0)


def test_a_guest_s_subscription_goes_on_in_their_account(
    service, client_of, guest, correspondence_game
):
    browser, client = service.new_browser(), client_of(guest)
    subscribe(client, browser.subscription)
    assert client.post("/accounts/login/", {"username": "Bartek", "password": PASSWORD}).url
    correspondence_game().play("aa")
    run_tasks()
    assert browser.texts == [RED_TO_MOVE]


@pytest.mark.parametrize(
    ("endpoint", "is_accepted"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c_d", True),
        ("https://jmt17.google.com/fcm/send/a:b-c_d", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAA=", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=BQ%2b", True),
        ("https://web.push.apple.com/QH", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.kropki.example/a", False),
        ("https://fcm.googleapis.com@kropki.example/a", False),
        ("https://kropki.example\\@fcm.googleapis.com/a", False),
        ("https://kropki.example/.push.apple.com/", False),
        ("https://notpush.apple.com/a", False),
        ("https://127.0.0.1/a", False),
        ("https://fcm.googleapis.com/a\n", False),
        ("https://fcm.googleapis.com/" + "a" * 2000, False),
    ],
    ids=lambda value: str(value)[:50],
)
def test_only_the_listed_hosts_are_accepted(client_of, guest, endpoint, is_accepted):
    """Nothing is sent here: subscribing only stores."""
    answer = subscribe(client_of(guest), Browser(endpoint).subscription)
    assert (answer.status_code, PushSubscription.objects.count()) == (
        (200, 1) if is_accepted else (400, 0)
    )


def test_a_host_that_is_taken_off_the_list_gets_no_more(new_browser, correspondence_game, settings):
    browser, settings.PUSH_HOSTS = new_browser(), []
    correspondence_game().play("aa")
    run_tasks()
    assert browser.requests == 0


@pytest.mark.parametrize(
    "damage", [{"p256dh": "B" * 87}, {"p256dh": ""}, {"auth": "AAAA"}, {"auth": "ż"}]
)
def test_damaged_keys_are_refused(service, client_of, guest, damage):
    subscription = service.new_browser().subscription
    subscription["keys"] |= damage
    assert "keys for push messages are damaged" in subscribe(client_of(guest), subscription).text


def test_logging_out_turning_off_and_leaving_stop_the_pushes(
    new_browser, correspondence_game, other
):
    oldest, logged_out, turned_off, *rest = (new_browser() for _ in range(11))
    logged_out.client.post("/accounts/logout/")
    turned_off.client.post("/inbox/push/stop/")
    correspondence_game().play("aa")
    run_tasks()
    assert [each.requests for each in (oldest, logged_out, turned_off, *rest)] == [0] * 3 + [1] * 8
    rest[0].client.post("/inbox/push/stop/", {"others": ""})
    assert PushSubscription.objects.get().endpoint == rest[0].subscription["endpoint"]
    correspondence_game().play("aa")
    deletion.delete_account(other)
    assert PushSubscription.objects.count() == DBTaskResult.objects.count() == 0


def test_an_expired_invitation_is_neither_shown_nor_sent(mailed, new_browser, member, other):
    browser = new_browser()
    browser.client.post("/inbox/settings/", {"mail": ["invitation"], "push": ["invitation"]})
    invitations.invite(member, Options(), TimeControl(60_000), invitee=other)
    assert "invites you" in browser.client.get("/inbox/").text
    Invitation.objects.update(expires_at=timezone.now())
    assert (mailed(TOMORROW), browser.requests) == ([], 0)
    assert "invites you" not in browser.client.get("/inbox/").text
    assert 'id="unread-count"><' in browser.client.get("/rules/").text


def test_an_unread_one_is_sent_again_if_it_has_changed_and_only_then(
    new_browser, correspondence_game
):
    browser, game = new_browser(), correspondence_game()
    for outcome in ("won", "lost"):
        notifications.tell_player(notifications.RESULT, game.game, RED, outcome, outcome=outcome)
        run_tasks()
    for line in range(2):
        notifications.tell_player(notifications.CHAT, game.game, RED, line)
        run_tasks()
    assert browser.texts == [
        "You won against Żaneta.",
        "You lost against Żaneta.",
        "Żaneta wrote to you at the table.",
    ]


def test_with_no_mail_server_the_site_says_so_and_the_rest_works(
    new_browser, mailed, correspondence_game, settings
):
    browser, settings.EMAIL_HOST = new_browser(), ""
    correspondence_game().play("aa")
    assert (mailed(TOMORROW), browser.texts) == ([], [RED_TO_MOVE])
    assert "not set up to send mail" in browser.client.get("/inbox/settings/").text
