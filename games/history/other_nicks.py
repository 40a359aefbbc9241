"""A member's results on other sites: their own imports, under the nicks that they had there."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction

from accounts.models import User
from accounts.nicks import search_key
from games.history.totals import Results, result_for
from games.models import OtherNick, Seat
from kropki import Colour

MAX_NICKS = 10


class ImportedResults(NamedTuple):
    by_variant: dict[str, Results]
    by_opponent: dict[str, Results]
    """By the name in the records, with the most games first."""

    def against(self, nick: str) -> Results | None:
        named = (
            each for name, each in self.by_opponent.items() if name.casefold() == nick.casefold()
        )
        return next(named, None)


@transaction.atomic
def store(member: User, names: Iterable[str]) -> None:
    User.objects.lock(member.pk)
    member.other_nicks.all().delete()
    OtherNick.objects.bulk_create(OtherNick(user=member, name=name) for name in names)


def names_of(user: User) -> list[str]:
    return list(user.other_nicks.order_by("pk").values_list("name", flat=True))


def spellings_in_imports(user: User) -> tuple[str, ...]:
    """Their other nicks as their imports write them, which may be in any letter case."""
    names = names_of(user)
    seats = Seat.objects.with_imported_name().filter(
        name_key__in={*map(search_key, names)}, game__imported__importer=user
    )
    folded = {name.casefold() for name in names}
    written = seats.values_list("name", flat=True).distinct() if names else ()
    return tuple(name for name in written if name.casefold() in folded)


def results_of(user: User) -> ImportedResults:
    names = spellings_in_imports(user)
    own = Seat.objects.with_imported_name().filter(
        name_key__in={*map(search_key, names)}, name__in=names, game__imported__importer=user
    )
    opponents = Seat.objects.filter(game__in=own.values("game")).exclude(name__in=names)
    by_variant: defaultdict[str, Results] = defaultdict(Counter)
    by_opponent: defaultdict[str, Results] = defaultdict(Counter)
    spellings: dict[str, str] = {}
    columns = "name", "colour", "game__variant", "game__winner", "game__result"
    for name, colour, variant, winner, recorded in opponents.values_list(*columns):
        if result := result_for(Colour(colour).opponent, winner, recorded):
            by_variant[variant][result] += 1
            if name:
                by_opponent[spellings.setdefault(name.casefold(), name)][result] += 1
    most_played = sorted(by_opponent.items(), key=lambda each: (-sum(each[1].values()), each[0]))
    return ImportedResults(dict(by_variant), dict(most_played))
