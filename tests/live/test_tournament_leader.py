from threading import Event

from django.utils import timezone

from tests.support import users
from tests.support.server import Server
from tests.support.tournaments import made_by
from tests.support.waiting import eventually
from tournaments.formats.results import Format
from tournaments.formats.schedule import Schedule
from tournaments.models import Tournament


def break_the_draws_of_two_formats():
    draw = Schedule.next_round

    def next_round(schedule):
        if schedule.format is Format.SWISS:
            Event().wait()
        assert schedule.format is not Format.KNOCKOUT
        return draw(schedule)

    Schedule.next_round = next_round


def make_all_due():
    Tournament.objects.update(starts_at=timezone.now())


def drawn_formats():
    return list(Tournament.objects.filter(pairings__game__isnull=False).values_list("format"))


def test_a_tournament_that_hangs_or_fails_holds_up_only_itself(tmp_path):
    with Server(tmp_path, prepare=break_the_draws_of_two_formats) as server:
        server.may_log_errors = True
        organiser, guest = users.new_member(server), users.new_guest(server)
        for kind in ("swiss", "knockout", "round-robin"):
            made_by(organiser, [organiser, guest], format=kind, allows_guests="on")
        server.backstage(make_all_due)
        # Any change of the server's own wakes its leader.
        made_by(organiser, [])
        assert eventually(lambda: server.backstage(drawn_formats)) == [("round-robin",)]
        eventually(lambda: "could not be moved on" in server.log.read_text())
