"""How many accounts a teacher may make, renew and release, so that this is no way round sign-up."""

from datetime import timedelta
from http import HTTPStatus

from django.db.models import Sum
from django.utils import timezone

from accounts import rate_limits
from accounts.models import Club, User
from clubs.pupils.models import Batch, FormerPupil
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

MAX_PUPILS = 40
DAILY = {Batch.Kind.ACCOUNTS: 120, Batch.Kind.CARDS: 240, Batch.Kind.RELEASES: 40}
WAIT_AFTER_RELEASE = timedelta(days=30)

_OVER_DAILY = {
    Batch.Kind.ACCOUNTS: gettext_noop(
        "A teacher can make %(limit)d accounts in 24 hours. You have %(left)d left."
    ),
    Batch.Kind.CARDS: gettext_noop(
        "A teacher can make %(limit)d new cards in 24 hours. You have %(left)d left."
    ),
    Batch.Kind.RELEASES: gettext_noop(
        "A teacher can release %(limit)d accounts in 24 hours. You have %(left)d left."
    ),
}


class OverLimit(Refusal):
    code, status = "too-often", HTTPStatus.TOO_MANY_REQUESTS
    retry_after_seconds = 60 * 60


def check_room(club: Club, count: int) -> None:
    if count > (left := MAX_PUPILS - club.pupils.count()):
        text = gettext_noop("A class has at most %(limit)d pupils. Places left: %(left)d.")
        raise Refusal(Sentence(text, limit=MAX_PUPILS, left=max(0, left)), "class-full")


def check_daily(teacher: User, kind: Batch.Kind, count: int) -> None:
    since = timezone.now() - timedelta(days=1)
    recent = Batch.objects.filter(teacher=teacher, kind=kind, created_at__gt=since)
    left = DAILY[kind] - recent.aggregate(used=Sum("size", default=0))["used"]
    if count > left:
        raise OverLimit(Sentence(_OVER_DAILY[kind], limit=DAILY[kind], left=left))


def check_standing(teacher: User) -> None:
    """Raises `Refusal` if the teacher may bring no new account to the site."""
    if teacher.is_muted:
        text = gettext_noop("While you are muted, you cannot make or release accounts.")
        raise Refusal(Sentence(text), "muted", HTTPStatus.FORBIDDEN)
    since = timezone.now() - WAIT_AFTER_RELEASE
    if FormerPupil.objects.filter(user=teacher, released_at__gt=since).exists():
        text = gettext_noop(
            "For %(days)d days after its release, an account cannot make or release others."
        )
        sentence = Sentence(text, days=WAIT_AFTER_RELEASE.days)
        raise Refusal(sentence, "just-released", HTTPStatus.FORBIDDEN)


def check_sign_ups(address: str, count: int) -> None:
    rate = rate_limits.limit_named("sign_ups")
    if count > (left := rate.amount - rate_limits.tries_used("sign_ups", address)):
        text = gettext_noop(
            "One network can make %(limit)d accounts in %(minutes)d min, and yours has %(left)d "
            "left. Try again later."
        )
        minutes = max(1, rate.get_expiry() // 60)
        raise OverLimit(Sentence(text, limit=rate.amount, minutes=minutes, left=left))
