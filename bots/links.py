from django.urls import reverse

from accounts.models import User
from bots.models import OnlineBot
from bots.terms import GamePace
from games.rules.permissions import may_invite

_CLOCKS = {GamePace.LIVE: "increment", GamePace.UNTIMED: "none", GamePace.CORRESPONDENCE: "days"}
_USUAL_SIDE = 20


def invite_url(bot: OnlineBot, reader: User | None) -> str:
    """The form, filled in with terms that the bot accepts."""
    query = {"opponent": bot.user.nick}
    if terms := bot.terms:
        side = min(max(_USUAL_SIDE, terms.min_side), terms.max_side)
        query |= {
            "variant": max(terms.variants, key=lambda variant: may_invite(reader, variant)),
            "clock": next(clock for pace, clock in _CLOCKS.items() if pace in terms.paces),
            "size": f"{side}x{side}",
            "stakes": "casual",
        }
    return reverse("games:invite", query=query)
