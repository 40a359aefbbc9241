"""Whom the chat of a tournament, and of a pair, is for."""

import re

from chat.access import Audience
from tournaments.models import Pairing, Tournament


def of_tournament(tournament_id: str) -> Audience | None:
    if not (tournament := Tournament.objects.filter(pk=tournament_id).first()):
        return None
    if not (tournament.is_closed or tournament.is_taken_down):
        return Audience()
    if tournament.classroom_id and tournament.club and not tournament.is_taken_down:
        # Without staff, since a class's own room has nobody from outside it.
        members = tournament.club.members().values_list("pk", flat=True)
        return Audience(dict.fromkeys(members, ""), is_open=False, classroom=tournament.club_id)
    adults = tournament.audience().filter(classroom=None).values_list("pk", flat=True)
    return Audience(dict.fromkeys(adults, ""), is_open=False)


def of_pair(pair_id: str) -> Audience | None:
    if not re.fullmatch("[1-9][0-9]{0,17}", pair_id):
        return None
    found = Pairing.objects.filter(pk=pair_id, tournament__is_taken_down=False)
    if not (pairing := found.select_related("tournament", "blue__user", "red__user").first()):
        return None
    classroom = pairing.tournament.classroom_id
    if not classroom and any(entry.is_pupil for entry in pairing.entries):
        return None
    players = pairing.tournament.audience().filter(pk__in=[e.user_id or 0 for e in pairing.entries])
    members = dict.fromkeys(players.values_list("pk", flat=True), "")
    return Audience(members, is_open=False, classroom=classroom)
