"""Which games the lobby shows. No choice reads more rows as the site's history grows."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from games.models import FeaturedGame, Game, Seat
from games.signals import notify_lobby_changed
from kropki import Colour
from kropki.results import Ending
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

MAX_GAMES = 30
MAX_RESULTS = 5
MAX_LIVE_CANDIDATES = 200
MAX_RECENT_CANDIDATES = 50
# A game with no clock runs for weeks after its players have closed the page.
DESERTED_AFTER_MS = 2 * 60 * 1000
MIN_MOVES_WORTH_REPLAYING = 20


class Showcase(NamedTuple):
    in_play: list[Game]
    """The best first."""
    results: list[Game]
    lead: Game | None
    featured_id: str | None


def choose(now: int) -> Showcase:
    """The lead is the best game in play, or else the featured game, or else a recent one."""
    featured = FeaturedGame.objects.values_list("game", "game__ended_at").first()
    featured_id, featured_end = featured or (None, None)
    live_ids = _in_play(featured_id, now)
    # A result says how long ago it was, which would give a player away too.
    recent = Game.objects.listed().unconcealed_from(None).finished().order_by("-ended_at", "-id")
    columns = "moves", "ending", "source", "is_unplayed", "is_annulled"
    played = [*filter(_is_worth_showing, recent.only(*columns)[:MAX_RECENT_CANDIDATES])]
    result_ids = [game.pk for game in played if not game.is_imported][:MAX_RESULTS]
    replayed = max(
        played, key=lambda game: min(game.moves, MIN_MOVES_WORTH_REPLAYING), default=None
    )
    lead_ids = [
        *live_ids[:1],
        *([featured_id] if featured_id and featured_end else []),
        *([replayed.pk] if replayed else []),
    ]
    found = Game.objects.listed().with_players().in_bulk([*live_ids, *result_ids, *lead_ids])

    def games(ids: Sequence[str]) -> list[Game]:
        return [found[pk] for pk in ids if pk in found]

    lead = next(filter(_is_worth_showing, games(lead_ids)), None)
    return Showcase(games(live_ids), games(result_ids), lead, featured_id)


def can_be_featured(game: Game) -> bool:
    return _is_worth_showing(game) and Game.objects.listed().filter(pk=game.pk).exists()


def _is_worth_showing(game: Game) -> bool:
    if not game.ending:
        return not game.is_correspondence
    # An import may have no moves, or say that it was aborted.
    return game.counts and game.moves > 0 and game.ending != Ending.ABORTED


def feature(game: Game) -> None:
    """Puts a game in the place of the featured one."""
    if not can_be_featured(game):
        text = gettext_noop("Only a public game that is live, or was played out, can be featured.")
        raise Refusal(Sentence(text), "cannot-be-featured")
    FeaturedGame.objects.update_or_create(pk=FeaturedGame().pk, defaults={"game": game})
    notify_lobby_changed()


def unfeature(game: Game) -> None:
    FeaturedGame.objects.filter(game=game).delete()
    notify_lobby_changed()


def _in_play(featured_id: str | None, now: int) -> list[str]:
    """Ranks the newest public live games that somebody is seated at, and the featured one."""
    newest = Game.objects.listed().live().order_by("-started_at")
    ids = list(newest.values_list("pk", flat=True)[:MAX_LIVE_CANDIDATES])
    shown = Game.objects.filter(pk__in=[*ids, featured_id]).unconcealed_from(None)
    seats = Seat.objects.listed().live().filter(game__in=list(shown.values_list("pk", flat=True)))
    # The older of two equal games stays ahead, so that a new one does not take the lead from it.
    rows = seats.order_by("game__started_at", "game").values_list(
        "game", "game__moves", "level", "rating_before", "away_since", named=True
    )
    tables = {game_id: list(sides) for game_id, sides in groupby(rows, lambda seat: seat.game)}

    def people_present(game_id: str) -> int:
        return sum(
            not seat.level and now - (seat.away_since or now) < DESERTED_AFTER_MS
            for seat in tables[game_id]
        )

    def merit(game_id: str) -> tuple[int, ...]:
        sides = tables[game_id]
        return (
            game_id == featured_id,
            sides[0].game__moves >= len(Colour),
            people_present(game_id),
            sum(seat.rating_before or 0 for seat in sides),
            sum(seat.level or 0 for seat in sides),
        )

    return sorted(filter(people_present, tables), key=merit, reverse=True)[:MAX_GAMES]
