"""The cards of the front page, games and invitations, and a game's embed."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from games import labels
from games.history.trees import tree_of
from games.lobby import invitations
from games.models import Game
from games.play.events import load_events
from games.play.serializers import table_json
from games.sharing.card_picture import Card
from games.sharing.cards import card_view, opening_of, tree_card
from games.sharing.embeds import embed_response, embed_view
from games.sharing.wire import EmbeddedGame
from games.views.lookup import find_game, find_invitation
from kropki.diagram import Diagram
from kropki.tree import Tree
from runtime import timestamps

# As in templates/parts/doodle.html.
_DOODLE = Diagram.from_text(
    10, 7, "cddcecfdeedehdgbff.cddcecfdeedecd ddedgdhcidhefcfece.gdhcidhegd"
)


@card_view
def site_card(request: HttpRequest) -> Card:
    about = _(
        "Kropki is the game of dots from the back of a squared notebook. Take turns to place a dot,"
        " and close a ring round your opponent's."
    )
    return Card(_DOODLE, _("Surround and capture"), about)


@card_view
def game_card(request: HttpRequest, game_id: str) -> Card:
    game, tree = _game_and_tree(request, game_id)
    card = tree_card(request, tree, final_score=game.final_score)
    return card._replace(details=labels.summary(game), result=labels.state(game))


@card_view
def invitation_card(request: HttpRequest, invitation_id: str) -> Card:
    found = find_invitation(request, invitation_id)
    refusal = None if found.is_open else invitations.refusal_to_accept(found, None)
    title = invitations.title_for_visitor(found)
    return Card(opening_of(found), title, labels.summary(found), result=str(refusal or ""))


@embed_view
def game_embed(request: HttpRequest, game_id: str) -> HttpResponse:
    game, tree = _game_and_tree(request, game_id)
    score = game.final_score
    embedded = EmbeddedGame(
        socket=None,
        seq=game.seq,
        clock=None,
        now=timestamps.now_ms(),
        is_correspondence=game.is_correspondence,
        result=labels.outcome(game) if game.ended_at else "",
        final_score={"blue": score.blue, "red": score.red} if score else None,
    )
    if not game.ended_at:
        events = load_events(game.pk, game.seq - 1, game.seq)
        latest = events[0] if events else table_json(game, None)["start"]
        embedded["socket"], embedded["clock"] = f"/ws{request.path}", latest["clock"]
    return embed_response(request, tree, game.title, game.get_absolute_url(), game=embedded)


def _game_and_tree(request: HttpRequest, game_id: str) -> tuple[Game, Tree]:
    game = find_game(request, game_id)
    return game, tree_of(game)
