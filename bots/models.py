from __future__ import annotations

from datetime import timedelta

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.models.privacy import concealed_from
from bots.terms import AcceptedTerms, GamePace
from games.rules.permissions import may_invite

SEEN_EVERY = timedelta(seconds=10)
_CLOCKS = {GamePace.LIVE: "increment", GamePace.UNTIMED: "none", GamePace.CORRESPONDENCE: "days"}
_USUAL_SIDE = 20


class OnlineBotQuerySet(models.QuerySet["OnlineBot"]):
    def listed_for(self, viewer_id: int | None) -> OnlineBotQuerySet:
        """Without the concealed, and the rows that a dead worker has left behind."""
        fresh = self.filter(seen_at__gt=timezone.now() - 2 * SEEN_EVERY, user__is_banned=False)
        fresh = fresh.exclude(concealed_from(viewer_id, "user"))
        # By the bare column, SQLite would walk through every user in its index.
        return fresh.select_related("user").order_by(Lower("user__nick_key"))


class OnlineBot(models.Model):
    """A bot that follows its news with a token that can play. Its worker keeps the row fresh."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    stated_terms = models.JSONField(null=True)
    seen_at = models.DateTimeField()

    objects = OnlineBotQuerySet.as_manager()

    @property
    def terms(self) -> AcceptedTerms | None:
        return None if self.stated_terms is None else AcceptedTerms(**self.stated_terms)

    def invite_url(self, reader: User | None) -> str:
        """The form, filled in with terms that the bot accepts."""
        query = {"opponent": self.user.nick}
        if terms := self.terms:
            side = min(max(_USUAL_SIDE, terms.min_side), terms.max_side)
            query |= {
                "variant": max(terms.variants, key=lambda variant: may_invite(reader, variant)),
                "clock": next(clock for pace, clock in _CLOCKS.items() if pace in terms.paces),
                "size": f"{side}x{side}",
                "stakes": "casual",
            }
        return reverse("games:invite", query=query)
