"""The lobby's list of bots."""

from bots.models import OnlineBot
from games.lobby.sections import Item

MAX_LISTED = 5


def online_bots() -> list[Item]:
    oldest = OnlineBot.objects.listed_for(None).order_by("user_id")
    bots = oldest.prefetch_related("user__ratings")[:MAX_LISTED]
    return [Item({"bot": bot, "invite_url": bot.invite_url(None)}, (bot.user_id,)) for bot in bots]
