from accounts.merging import follows, follows_people, move_all, stays
from accounts.models import User
from chat.models import Line
from games.correspondence import vacations
from games.lobby.presets import PRESETS
from games.models import (
    Game,
    Invitation,
    LastTerms,
    OriginalRecord,
    PrivateBoard,
    Seat,
    Seek,
    Vacation,
)
from games.ratings.models import Rating
from games.ratings.services import ratings_of
from runtime import timestamps


def _merge_imports(guest: User, member: User) -> None:
    move_all(Game, "importer", guest, member)
    # The member has each of these already, but perhaps without its file.
    for game in member.imports.filter(
        fingerprint__in=guest.imports.values("fingerprint"), original=None
    ):
        twin = guest.imports.filter(fingerprint=game.fingerprint)
        OriginalRecord.objects.filter(game__in=twin).update(game=game)
    guest.imports.all().delete()


def _merge_private_boards(guest: User, member: User) -> None:
    """Each goes with its seat. One that is left is of a game against the member."""
    guest.private_boards.exclude(game__seats__user=guest).update(user=member)


def _pause_merged_games(guest: User, member: User) -> None:
    """A guest has no vacations, but the member's covers the seats that have just moved."""
    vacations.cover_new_games(member, timestamps.now_ms())


def _merge_seek(guest: User, member: User) -> None:
    seek = Seek.objects.filter(user=guest, setting__in=PRESETS).first()
    if seek and not member.is_bot:
        [rating] = ratings_of([member.pk], PRESETS[seek.setting].options.variant)
        Seek.objects.filter(user=member).delete()
        Seek.objects.filter(user=guest).update(user=member, rating=rating.value)


follows_people(Seat, "user")
follows_people(Invitation, "inviter", "invitee")
follows(PrivateBoard, "user", by=_merge_private_boards)
follows(Seek, "user", by=_merge_seek)
follows(Game, "importer", by=_merge_imports)
follows(LastTerms, "user")
follows(Line, "author")
stays(Rating, "user")
follows(Vacation, "user", by=_pause_merged_games)
