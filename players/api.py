"""Players, their ratings and the leaderboards."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from accounts.api import READ, caller, optional_caller
from accounts.models import User
from accounts.models.token import Scope
from accounts.pupils import player_named
from games.history import totals
from games.ratings.models import Rating
from kropki import Variant
from kropki.serial import Json
from players import friends, ranking, stats

router = Router(tags=["Players"])


class RatingOut(Schema):
    rating: int
    provisional: bool
    games: int = Field(description="Rated ones.")


class Results(Schema):
    won: int
    drawn: int
    lost: int


class Account(Schema):
    nick: str
    bot: bool
    ratings: dict[Variant, RatingOut] = Field(description="For each rule set that has one.")


class Me(Account):
    scope: Scope = Field(description="The token's.")


class Player(Account):
    guest: bool
    joined_at: datetime
    results: dict[Variant, Results]
    online: bool = Field(description="False also if they hide it, or block you.")
    playing: str | None = Field(
        description="The id of their public live game, unless it is hidden."
    )


class Leader(RatingOut):
    nick: str


@router.get("/me", auth=READ, response=Me)
def get_me(request: Any) -> Json:
    """The token's account"""
    return _account_json(caller(request)) | {"scope": request.auth.scope}


@router.get("/players/{nick}", response=Player)
def get_player(request: HttpRequest, nick: str) -> Json:
    """A player"""
    found = get_object_or_404(player_named(nick, optional_caller(request)), is_banned=False)
    whereabouts = friends.whereabouts_of(found, optional_caller(request))
    return _account_json(found) | {
        "online": whereabouts.is_online,
        "playing": whereabouts.game and whereabouts.game.pk,
        "guest": found.is_guest,
        "joined_at": found.joined_at,
        "results": totals.results_by_variant(found, optional_caller(request)),
    }


@router.get("/leaderboards", response=dict[Variant, list[Leader]])
def get_leaderboards(request: HttpRequest) -> Json:
    """The best players on each rule set"""
    return {
        variant: [
            {"nick": each.user.nick, **_rating_json(each)}
            for each in ranking.leaders(variant)
            if each.user
        ]
        for variant in Variant
    }


def _account_json(user: User) -> Json:
    ratings = {name: _rating_json(each) for name, each in stats.ratings_by_variant(user).items()}
    return {"nick": user.nick, "bot": user.is_bot, "ratings": ratings}


def _rating_json(rating: Rating) -> Json:
    return {
        "rating": round(rating.value),
        "provisional": rating.is_provisional,
        "games": rating.games,
    }
