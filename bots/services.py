from django.db import transaction

from accounts.models import User
from accounts.services import identity
from games.lobby import pairing
from games.signals import became_bot
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal


def refusal_to_convert(member: User) -> Refusal | None:
    """A rating that a person has earned, or is playing for, must not pass to a program."""
    # Annulled games too, since they may be restored.
    if member.seats.filter(game__is_rated=True, game__is_unplayed=False).exists():
        text = gettext_noop(
            "This account has played a rated game, so it cannot become a bot. Sign up a new one."
        )
        return Refusal(Sentence(text), "has-rated-games")
    return None


@transaction.atomic
def convert(member: User) -> None:
    """Turns an account into a bot, for good."""
    # Locked, so that no rated game of theirs can start meanwhile.
    User.objects.lock(member.pk)
    if refusal := refusal_to_convert(member):
        raise refusal
    User.objects.filter(pk=member.pk).update(is_bot=True)
    pairing.stop_waiting(member)
    became_bot.send(User, user=member)
    identity.close_sockets(member.pk)
