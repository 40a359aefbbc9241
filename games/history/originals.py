"""What a game's page offers to the person who imported it."""

from accounts.models import User
from games.models import Game
from kropki.serial import Json
from kropki.sgf.encoding import display_name
from kropki.sgf.samples import other_samples, telling_words


def page_context(user: User | None, game: Game) -> Json:
    if not (user and game.is_imported and game.imported.is_managed_by(user)):
        return {}
    stored = game.imported
    context: Json = {"own_import": stored}
    if stored.encoding and (words := telling_words(stored.data)):
        context["encoding"] = display_name(stored.encoding)
        context["other_encodings"] = other_samples(words, stored.encoding)
    return context
