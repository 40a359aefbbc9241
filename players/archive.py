"""All that the site holds about one person, as a ZIP file."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder

from accounts.models import User
from games.history.files import records_after
from games.history.players import Player
from games.history.search import Search
from games.history.trees import trees_of
from games.models import Game, Invitation
from kropki.serial import Json
from kropki.sgf.writer import write
from kropki.tree_json import unpacked
from players.models import Profile

_OWN_FIELDS = (
    *("nick", "email", "unconfirmed_email", "is_guest", "is_staff", "is_muted", "is_banned"),
    *("joined_at", "last_login", "seen_on", "preferences"),
)


def archive_of(user: User) -> bytes:
    profile = Profile.objects.filter(user=user).first() or Profile()
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        account = _account(user) | {"words": profile.words}
        text = json.dumps(account, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
        archive.writestr("account.json", text)
        with archive.open("games.sgf", "w") as games:
            for tree in trees_of(list(Game.objects.running().filter(seats__user=user))):
                games.write(f"{write(tree)}\n".encode())
            search, cursor = Search(user, player=Player.of(user)), None
            while True:
                records, cursor = records_after(search, cursor)
                games.write(records)
                if cursor is None:
                    break
        for study in user.studies.iterator(chunk_size=20):
            archive.writestr(f"studies/{study.pk}.sgf", write(unpacked(study.tree)))
        if profile.avatar:
            archive.writestr("avatar.webp", profile.avatar)
    return file.getvalue()


def _account(user: User) -> Json:
    rows = {
        "ratings": user.ratings.values("variant", "value", "deviation", "volatility", "games"),
        "seats": user.seats.values("game", "colour", "name", "rating_before", "rating_after"),
        "invitations": Invitation.objects.filter(inviter=user).values(),
        "ties": user.relationships.values("kind", "other__nick"),
        "chat": user.chat_lines.values("game", "text", "sent_at", "is_removed"),
        "studies": user.studies.values("id", "title", "saved_at"),
        "reports": user.reports.values("accused__nick", "game", "reason", "note", "made_at"),
        "sanctions": user.sanctions.values("kind", "details", "made_at"),
    }
    own = {name: getattr(user, name) for name in _OWN_FIELDS}
    return own | {name: list(found) for name, found in rows.items()}
