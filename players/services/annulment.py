"""Annulling a cheater's games, and restoring them."""

from django.db import transaction
from django.db.models import Exists, Max, OuterRef
from django_tasks import task

from accounts.models import DeletedAccount, User
from games import signals
from games.history import totals
from games.models import Game, Seat, Source
from games.models.game import SeatQuerySet
from games.play import recalculation
from games.ratings import locks
from notifications.services import notify
from players import notifications
from players.models import Sanction
from players.services import moderation

_OPPONENTS_IN_A_TASK = 50

Player = User | DeletedAccount


def seats_of(player: Player) -> SeatQuerySet:
    """The seats that annulment is about: those of the player's games against people."""
    column = "user" if isinstance(player, User) else "deleted_user"
    return Seat.objects.filter(**{column: player}).exclude(game__source=Source.COMPUTER)


@transaction.atomic
def set_annulled(moderator: User, player: Player, *, is_annulled: bool) -> None:
    """Takes every game that the player has begun out of the ratings and all results, or back."""
    user = player if isinstance(player, User) else None
    seats = seats_of(player)
    games = Game.objects.filter(pk__in=seats.values("game"))
    if user:
        # So that none of their games starts or ends meanwhile.
        User.objects.lock(user.pk)
        list(games.running().select_for_update().order_by("pk").values_list("pk"))
    locks.lock_exclusive()
    changing = seats.exclude(is_annulled=is_annulled)
    opponents = _opponents_in(changing)
    has_rated_games = changing.filter(game__is_rated=True).exists()
    if not (changed := changing.update(is_annulled=is_annulled)):
        raise moderation.AlreadyDone
    kind = Sanction.Kind.ANNUL if is_annulled else Sanction.Kind.RESTORE
    moderation.log(moderator, player, kind, str(changed))
    annulled_seats = Seat.objects.filter(game=OuterRef("pk"), is_annulled=True)
    with totals.recounting(games):
        games.update(is_annulled=Exists(annulled_seats))
    if has_rated_games:
        recalculation.start()
    signals.annulment_changed.send(User, user=user, is_annulled=is_annulled, seats=seats)
    signals.records_changed.send(Game, games=games)
    for start in range(0, len(opponents), _OPPONENTS_IN_A_TASK):
        some = opponents[start : start + _OPPONENTS_IN_A_TASK]
        tell_opponents.enqueue(some, user.pk if user else None, is_annulled=is_annulled)


def _opponents_in(seats: SeatQuerySet) -> list[tuple[int, str]]:
    """The id of each opponent who has an account, with the id of one of their games."""
    facing = Seat.objects.filter(game__in=seats.values("game")).exclude(pk__in=seats.values("pk"))
    # A game that is annulled because of the opponent too does not change.
    affected = facing.filter(user__isnull=False, is_annulled=False, game__is_unplayed=False)
    return list(affected.values_list("user").annotate(Max("game")).order_by("user"))


@task(priority=-5)
@transaction.atomic
def tell_opponents(
    opponents: list[tuple[int, str]], player_id: int | None, *, is_annulled: bool
) -> None:
    # Any of them may have deleted their account since.
    ids = [user_id for user_id, _ in opponents]
    present = User.objects.in_bulk([*ids, player_id])
    actor_id = player_id if player_id in present else None
    for user_id, game_id in opponents:
        if user_id in present:
            url = Game(pk=game_id).get_absolute_url()
            notify(notifications.ANNULMENT, user_id, url, "", actor_id, is_annulled=is_annulled)
