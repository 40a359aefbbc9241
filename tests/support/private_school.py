"""The club and the classes of `private_world.py`, whose pupils have done all that pupils can."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from chat.models import conversation_key
from clubs.homework.models import Homework
from clubs.pupils.models import Pupil
from clubs.services import leading
from games.history.trees import tree_of
from games.lobby import invitations
from games.play.presence import room_of
from kropki import Options
from kropki.clock import TimeControl
from realtime import presence
from runtime import timestamps
from studies import services as studies
from studies.rows import Content
from tests.support.chat import post_line
from tests.support.clubs import make_class, make_club
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.tournaments import Cup, TeamMatch
from tournaments.services import lineups, paper_entrants


def build(player, rival):
    """Returns the pupils who ask, by role, and what `World` keeps as places and as secrets."""
    club = make_club(player, rival)
    leading.announce(club.pk, player, "zebranie")
    school, pupil, mate, third = make_class(
        player, "Sarenka", "Zubrzyk", "Wydra", name="Zerowka", pupils_may_talk=True
    )
    Pupil.objects.bulk_create(Pupil(user=each, real_name="Zmyslona") for each in (pupil, mate))
    presence.store([pupil.pk, mate.pk])
    _, outsider = make_class(User.objects.create(nick="Belfer"), "Borsuk")

    terms = {"now": timestamps.now_ms(), "is_rated": True}
    games = {
        "class_game": Match(mate, third, **terms).play("aa bb").won_by(BLUE),
        "class_live": Match(mate, third, **terms).play("aa bb"),
        "pupils_game": Match(pupil, mate, control=TimeControl.correspondence(1), **terms),
    }
    study = studies.create(
        player, "Lekcja", Content.of(tree_of(games["class_game"].game)), club=school
    )
    due_at = timezone.now() + timedelta(1)
    homework = Homework.objects.create(
        club=school, kind="puzzles", theme="edge", puzzles=1, due_on=due_at.date(), due_at=due_at
    )
    own_event, open_event = Cup(player, 0, club=school.pk), Cup(player, 1)
    for event in (own_event, open_event):
        lineups.enter(event.id, player, school, [pupil.pk, mate.pk, third.pk])
    open_event.start().win(mate.nick)
    paper = Cup(player, 0, pace="paper", name="Konklawe", private="on")
    paper_entrants.add(paper.id, player, ["Ala", "Ola"], "")
    paper.start()
    challenge = TeamMatch(player, club, name="Konklawe", private="on")

    def said(text, key):
        return f"{key}/{post_line(mate.pk, key, text).pk}"

    said("psota", room_of(games["class_live"].id))
    said("psota", f"study-{study.pk}")
    said("psota", own_event.stored.room)
    for reader in (player, pupil):
        said("psota", conversation_key(mate.pk, reader.pk))
    closed = {
        **{name: match.id for name, match in games.items()},
        "class": school.pk,
        "class_study": study.pk,
        "class_event": own_event.id,
        "class_invitation": invitations.invite(mate, Options(), None, invitee=pupil).pk,
    }
    places = {
        **closed,
        "mate": mate.nick,
        "mate_id": mate.pk,
        "class_line": said("psota", school.room),
        "homework": homework.pk,
        "open_event": open_event.id,
        "club": club.pk,
        "club_line": f"{club.room}/{post_line(rival.pk, club.room, 'zebranie').pk}",
        "paper": paper.id,
        "entrant": paper.entry("Ala").pk,
        "table": paper.undecided()[0].pk,
        "challenge": challenge.id,
    }
    event_games = open_event.stored.pairings.exclude(game=None).values_list("game", flat=True)
    secrets = {
        "c": ["zebranie"],
        "u": [
            *closed.values(),
            *event_games,
            pupil.nick,
            mate.nick,
            third.nick,
            "Zerowka",
            "psota",
        ],
        "n": ["Zmyslona"],
    }
    return {"pupil": pupil, "other pupil": outsider}, places, secrets
