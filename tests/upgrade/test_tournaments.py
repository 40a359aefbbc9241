"""Requests and agreed times that an earlier release left hanging are settled."""

from django.db import connection

from tests.upgrade import release
from tests.upgrade.conftest import released_site
from tournaments.models import Entry, Pairing

LEFT_HANGING = (
    """UPDATE tournaments_pairing
    SET is_agreed = true, proposer_id = blue_id, proposed_time = '2999-01-01 12:00:00'
    WHERE result = '' AND game_id IS NULL""",
    """INSERT INTO tournaments_entry (tournament_id, user_id, status, rating, "group")
    SELECT tournament.id, player.id, 'requested', 1500, 0
    FROM tournaments_tournament tournament, accounts_user player
    WHERE player.nick = 'Bartek' AND tournament.state IN ('open', 'finished')
    ON CONFLICT DO NOTHING""",
)


def upgrade():
    with connection.cursor() as cursor:
        for statement in LEFT_HANGING:
            cursor.execute(statement)
    release.migrate()
    pairing = Pairing.objects.filter(result="", game=None).first()
    requests = Entry.objects.filter(status="requested").values_list("tournament__state", flat=True)
    inboxes = [release.get("/inbox/", nick)[1] for nick in (pairing.blue.nick, "Bartek")]
    return pairing.is_agreed, set(requests), inboxes


def test_times_beyond_a_deadline_are_called_off_and_late_requests_are_declined(tmp_path):
    with released_site(tmp_path, "sqlite", 2) as site:
        is_agreed, requests, inboxes = site.backstage(upgrade)
    assert (is_agreed, requests) == (False, {"open"})
    assert "is off" in inboxes[0]
    assert "entries closed" in inboxes[1]
