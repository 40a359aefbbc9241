"""Notifications by mail, sent to a real SMTP server."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.test import Client
from django.utils import timezone

from accounts.models import User
from games.correspondence.tracking import warn_of_low_time
from notifications import services
from notifications.models import Subscriber
from tests.support.diagrams import BLUE
from tournaments.services import appointments

ADDRESS = "bartek@example.org"
TOMORROW = timedelta(days=1)


def test_one_digest_in_the_member_s_morning_has_what_is_still_unread(
    mailed, correspondence_game, other
):
    User.objects.update(time_zone="Asia/Tokyo")
    waiting = correspondence_game().play("aa"), correspondence_game().play("aa")
    read, answered = correspondence_game().play("aa"), correspondence_game().play("aa bb")
    services.mark_read(other, read.url)
    due_at = Subscriber.objects.get().digest_due_at
    assert due_at.astimezone(ZoneInfo("Asia/Tokyo")).hour == 8
    assert mailed(due_at - timezone.now() - timedelta(minutes=1)) == []
    [letter] = mailed(TOMORROW)
    assert (letter["To"], letter["Subject"]) == (ADDRESS, "Kropki has 2 notifications for you")
    assert [game.url in letter.get_content() for game in (*waiting, read, answered)] == [
        True,
        True,
        False,
        False,
    ]
    assert mailed(2 * TOMORROW) == []


def test_a_warning_is_mailed_at_once_with_the_member_s_language_and_hour(
    mailed, smtp, correspondence_game
):
    User.objects.update(language="pl", time_zone="Europe/Warsaw")
    start = round(datetime(2027, 3, 1, 12, tzinfo=UTC).timestamp() * 1000)
    game = correspondence_game(now=start).play("aa")
    warn_of_low_time(game.game.deadline - 1)
    smtp.refuses = True
    assert mailed() == []
    smtp.refuses = False
    [letter] = mailed()
    assert "4 marca o 13:00 CET" in letter.get_content()
    assert mailed() == []


def test_an_unknown_address_is_tried_once_and_the_log_says_why(
    mailed, smtp, correspondence_game, caplog
):
    caplog.set_level("ERROR", "mail.log")
    caplog.set_level("WARNING")
    smtp.unknown_addresses.add(ADDRESS)
    warn_of_low_time(correspondence_game().play("aa").game.deadline - 1)
    assert mailed() == mailed() == []
    assert len(smtp.greetings) == 1
    assert ("550 5.1.1 … No such user" in caplog.text, "bartek" in caplog.text) == (True, False)


def test_a_proposal_is_mailed_though_the_pairing_s_letter_is_unread(mailed, tournament):
    cup = tournament(1, pace="appointment")
    cup.join("Bartek")
    cup.start()
    [pairing] = mailed(TOMORROW)
    assert "Agree on a time" in pairing.get_content()
    time = cup.now + TOMORROW
    appointments.propose(cup.pairing_of("P1").pk, cup.entry("P1").user, time, cup.now)
    [proposal] = mailed(TOMORROW)
    assert "P1 proposes" in proposal.get_content()


def test_one_click_unsubscribes_and_opening_the_link_does_not(
    mailed, correspondence_game, client_of, other
):
    correspondence_game().play("aa")
    [letter] = mailed(TOMORROW)
    assert letter["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    raw = dict(letter.raw_items())["List-Unsubscribe"].strip()
    path, mail_program = urlsplit(raw.strip("<>")).path, Client(enforce_csrf_checks=True)
    assert path in letter.get_content()
    assert "Stop the daily e-mails" in mail_program.get(path).text
    assert mail_program.post(path.replace(f"/{other.pk}:", "/1234:")).status_code == 400
    correspondence_game().play("aa")
    assert mail_program.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    warn_of_low_time(correspondence_game().play("aa").game.deadline)
    assert mailed(TOMORROW) == []
    client_of(other).post("/inbox/settings/", {"mail": ["result"]})
    correspondence_game().play("aa").won_by(BLUE)
    assert [each["Subject"].strip() for each in mailed(TOMORROW)] == ["You lost against Żaneta."]


def test_an_unconfirmed_address_gets_nothing(mailed, correspondence_game):
    User.objects.update(email="", unconfirmed_email=ADDRESS)
    warn_of_low_time(correspondence_game().play("aa").game.deadline)
    assert mailed(TOMORROW) == []
