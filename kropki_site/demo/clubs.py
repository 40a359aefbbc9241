"""Life in the clubs that the sample team matches have founded, and a sample class."""

import secrets
from datetime import timedelta

from accounts.models import Club
from accounts.services import identity
from clubs.homework.models import Homework
from clubs.pupils import cards
from clubs.services import leading
from kropki import Variant
from kropki_site.demo import games
from kropki_site.demo.cast import Cast

_ABOUT = "A sample class, made by “kropki demo”."
_PUPILS = 4


def announce(cast: Cast) -> None:
    for club in Club.objects.listed():
        leader = club.leaders().get()
        leading.announce(club.pk, leader, "A sample announcement: we play on Wednesdays.")
        cast.say(leader, "A sample line of the club's chat.", club.room)


def teach_class(cast: Cast) -> None:
    club = leading.found(cast.host, name="Demo class", description=_ABOUT, kind=Club.Kind.CLASS)
    order = cards.CardOrder(cast.host, club, secrets.token_hex(), "en")
    cards.add_pupils(order, [f"Sample pupil {n + 1}" for n in range(_PUPILS)], "UTC", "demo")
    pupils = list(club.pupils.order_by("pk"))
    for number, (pupil, card) in enumerate(zip(pupils, order.cards(), strict=True), 1):
        identity.rename(pupil, f"Pupil{number}-demo")
        cast.passwords[pupil] = card.password
    for blue, red in zip(pupils[::2], pupils[1::2], strict=True):
        games.play(cast, games.start(cast, blue, red, Variant.TERRITORY, 11, games.CLOCK))
    due_at = cast.today + timedelta(weeks=1)
    Homework.objects.create(
        club=club, kind="puzzles", theme="edge", puzzles=3, due_on=due_at.date(), due_at=due_at
    )
