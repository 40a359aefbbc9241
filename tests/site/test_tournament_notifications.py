"""A tournament's notification is delivered when it changes, and goes when it is no longer so."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from notifications.tasks import queue_due_digests
from tests.support.tasks import run_tasks
from tests.support.tournaments import notifications_of, player
from tournaments.services import organising


@pytest.fixture
def letters(smtp):
    """The texts that P2 is sent, at once or with `days` in a digest too."""
    User.objects.filter(pk=player("P2").pk).update(email="p2@example.org")

    def sent(days=0):
        queue_due_digests(timezone.now() + timedelta(days=days))
        run_tasks()
        taken, smtp.letters = smtp.letters, []
        return " ".join(" ".join(map(str, taken)).split())

    return sent


def test_a_proposal_is_mailed_at_once_though_the_pairing_was_never_opened(letters, tournament):
    league = tournament(2, pace="appointment").start()
    assert "you play P1" in letters(days=1)
    for days in (2, 3):
        league.propose("P1", days=days)
        assert "P1 proposes to play" in letters()
    assert letters(days=2) == ""


def test_a_nearer_deadline_is_mailed_at_once_and_the_old_one_never(letters, tournament):
    league = tournament(2, pace="appointment").start()
    organising.move_deadline(league.id, league.organiser, league.now + timedelta(3), league.now)
    assert "must begin before" in letters()
    assert letters(days=1) == ""


def test_nothing_is_mailed_of_a_game_in_a_tournament_that_was_cancelled(letters, tournament):
    tournament(2, pace="appointment").start().manage("cancel")
    assert letters(days=1) == ""


def test_a_game_s_start_is_timed_and_is_dropped_once_the_game_is_over(tournament):
    played = tournament(4).start()
    played.win("P1")
    assert "has begun" not in played.page_for("P1", "/inbox/")
    [notification] = player("P2").notifications.current()
    assert timedelta() < notification.timed_until - played.now < timedelta(minutes=3)


def test_news_of_a_request_an_entry_or_a_time_goes_with_its_subject(tournament):
    played = tournament(2, needs_approval="on")
    for nick in ("P1", "P2"):
        played.manage("approve", entry=played.entry(nick).pk)
    assert "asks to join" not in played.page_for("Żaneta", "/inbox/")
    played.withdraw("P2")
    assert (notifications_of("P1"), notifications_of("P2")) == (["approved"], [])
    played.join("Żaneta")
    organising.move_deadline(played.id, played.organiser, played.now + timedelta(1), played.now)
    assert notifications_of("P1") == ["moved"]
    played.start()
    assert notifications_of("P1") == ["game"]
