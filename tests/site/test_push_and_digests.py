"""Notifications on their way out, to a stand-in push service and a real SMTP server."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from django.test import Client
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from accounts.models import User
from games.correspondence.warnings import warn_of_low_time
from notifications import push, services
from notifications.models import PushSubscription, Subscriber
from notifications.tasks import queue_due_digests
from players.services import deletion
from tests.support.diagrams import BLUE
from tests.support.push_service import Browser, PushService
from tests.support.tasks import run_tasks

ADDRESS = "bartek@example.org"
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


@pytest.fixture
def mailed(smtp, other):
    User.objects.filter(pk=other.pk).update(email=ADDRESS)

    def letters(in_time=timedelta()):
        queue_due_digests(timezone.now() + in_time)
        run_tasks()
        taken, smtp.letters = smtp.letters, []
        return taken

    return letters


def test_each_browser_gets_the_turn_once_in_the_member_s_language(service, new_browser, slow):
    browsers = new_browser(), new_browser()
    User.objects.update(language="uk")
    game = slow().play("aa")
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


def test_nothing_is_pushed_that_was_read_or_is_over_or_is_not_wanted(new_browser, slow, other):
    browser = new_browser()
    services.mark_read(other, slow().play("aa").url)
    slow().play("aa bb")
    run_tasks()
    browser.client.post("/inbox/settings/", {"push": ["result"]})
    slow().play("aa")
    slow().won_by(BLUE)
    run_tasks()
    assert browser.texts == ["You lost against Żaneta."]


def test_an_offer_with_a_move_is_one_push(new_browser, slow):
    browser, game = new_browser(), slow()
    game.send(BLUE, "offer", kind="draw")
    game.play("aa")
    run_tasks()
    assert browser.texts == [RED_TO_MOVE]


@pytest.mark.parametrize("status", [429, 503])
def test_a_failure_is_retried_later_and_later_for_that_browser_alone(new_browser, slow, status):
    failing, working = new_browser(), new_browser()
    failing.status, waits = status, []
    slow().play("aa")
    for _ in range(2):
        run_tasks()
        waits.append(DBTaskResult.objects.get().run_after - timezone.now())
    assert waits[1] > 3 * waits[0] > timedelta()
    failing.status = 201
    run_tasks()
    assert failing.texts == working.texts == [RED_TO_MOVE]


@pytest.mark.parametrize(("status", "kept"), [(404, 1), (410, 1), (403, 2), (307, 2)])
def test_an_ended_subscription_is_dropped_and_no_redirect_is_followed(
    service, new_browser, slow, status, kept, caplog
):
    browser, _working, elsewhere = new_browser(), new_browser(), service.new_browser()
    browser.status, browser.location = status, elsewhere.subscription["endpoint"]
    slow().play("aa")
    run_tasks()
    assert (PushSubscription.objects.count(), DBTaskResult.objects.count()) == (kept, 0)
    assert (browser.requests, elsewhere.requests, "/send/" in caplog.text) == (1, 0, False)


@pytest.mark.parametrize(
    ("endpoint", "is_accepted"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c_d", True),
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


def test_a_host_that_is_taken_off_the_list_gets_no_more(new_browser, slow, settings):
    browser, settings.PUSH_HOSTS = new_browser(), []
    slow().play("aa")
    run_tasks()
    assert browser.requests == 0


@pytest.mark.parametrize(
    "damage", [{"p256dh": "B" * 87}, {"p256dh": ""}, {"auth": "AAAA"}, {"auth": "ż"}]
)
def test_damaged_keys_are_refused(service, client_of, guest, damage):
    subscription = service.new_browser().subscription
    subscription["keys"] |= damage
    assert "keys for push messages are damaged" in subscribe(client_of(guest), subscription).text


def test_logging_out_turning_off_and_leaving_stop_the_pushes(new_browser, slow, other):
    oldest, logged_out, turned_off, *rest = (
        new_browser() for _ in range(push.MAX_SUBSCRIPTIONS + 1)
    )
    logged_out.client.post("/accounts/logout/")
    turned_off.client.post("/inbox/push/stop/")
    slow().play("aa")
    run_tasks()
    assert [each.requests for each in (oldest, logged_out, turned_off, *rest)] == [0] * 3 + [1] * 8
    rest[0].client.post("/inbox/push/stop/", {"others": ""})
    assert PushSubscription.objects.get().endpoint == rest[0].subscription["endpoint"]
    slow().play("aa")
    deletion.delete_account(other)
    assert PushSubscription.objects.count() == DBTaskResult.objects.count() == 0


def test_one_digest_in_the_member_s_morning_has_what_is_still_unread(mailed, slow, other):
    User.objects.update(time_zone="Asia/Tokyo")
    waiting = slow().play("aa"), slow().play("aa")
    read, answered = slow().play("aa"), slow().play("aa bb")
    services.mark_read(other, read.url)
    due_at = Subscriber.objects.get().digest_due_at
    assert due_at.astimezone(ZoneInfo("Asia/Tokyo")).hour == 8
    assert mailed(due_at - timezone.now() - timedelta(minutes=1)) == []
    [letter] = mailed(TOMORROW)
    assert (letter["To"], letter["Subject"]) == (ADDRESS, "Kropki has 2 notices for you")
    assert [game.url in letter.get_content() for game in (*waiting, read, answered)] == [
        True,
        True,
        False,
        False,
    ]
    assert mailed(2 * TOMORROW) == []


def test_a_warning_is_mailed_at_once_with_the_member_s_language_and_hour(mailed, smtp, slow):
    User.objects.update(language="pl", time_zone="Europe/Warsaw")
    start = round(datetime(2027, 3, 1, 12, tzinfo=UTC).timestamp() * 1000)
    game = slow(now=start).play("aa")
    warn_of_low_time(game.game.deadline - 1)
    smtp.refuses = True
    assert mailed() == []
    smtp.refuses = False
    [letter] = mailed()
    assert "4 marca o 13:00 CET" in letter.get_content()
    assert mailed() == []


def test_one_click_unsubscribes_and_opening_the_link_does_not(mailed, slow, client_of, other):
    slow().play("aa")
    [letter] = mailed(TOMORROW)
    assert letter["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    raw = dict(letter.raw_items())["List-Unsubscribe"].strip()
    path, mail_program = urlsplit(raw.strip("<>")).path, Client(enforce_csrf_checks=True)
    assert path in letter.get_content()
    assert "Stop the digests" in mail_program.get(path).text
    assert mail_program.post(path.replace(f"/{other.pk}:", "/1234:")).status_code == 400
    slow().play("aa")
    assert mail_program.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    warn_of_low_time(slow().play("aa").game.deadline)
    assert mailed(TOMORROW) == []
    client_of(other).post("/inbox/settings/", {"mail": ["result"]})
    slow().play("aa").won_by(BLUE)
    assert [each["Subject"].strip() for each in mailed(TOMORROW)] == ["You lost against Żaneta."]


def test_an_unconfirmed_address_gets_nothing(mailed, slow):
    User.objects.update(email="", unconfirmed_email=ADDRESS)
    warn_of_low_time(slow().play("aa").game.deadline)
    assert mailed(TOMORROW) == []


def test_with_no_mail_server_the_site_says_so_and_the_rest_works(
    new_browser, mailed, slow, settings
):
    browser, settings.EMAIL_HOST = new_browser(), ""
    slow().play("aa")
    assert (mailed(TOMORROW), browser.texts) == ([], [RED_TO_MOVE])
    assert "not set up to send mail" in browser.client.get("/inbox/settings/").text
