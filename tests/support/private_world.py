"""The people and the private things that `access_table.py` asks about."""

from dataclasses import dataclass

from django.test import Client
from django.utils import timezone

from accounts import links
from accounts.models import User
from accounts.services import identity
from chat.models import conversation_key
from games.history.dumps import Dump
from games.history.trees import tree_of
from games.lobby import invitations
from games.play.presence import room_of
from kropki import Options
from kropki.clock import TimeControl
from kropki.tree_json import tree_json
from players.models import Profile, Report, Sanction
from runtime import timestamps
from studies import chapters
from studies import services as studies
from studies.rows import Content
from tests.support import private_school
from tests.support.api import ApiClient, new_account, token_for
from tests.support.chat import post_line
from tests.support.diagrams import BLUE, NO_TERRITORY
from tests.support.matches import Match
from tests.support.puzzles import TWO_WAYS, add_to_site
from tests.support.studies import Board, content_of
from tests.support.tournaments import Cup
from tournaments.services import organising


@dataclass
class World:
    places: dict
    """What fills the braces in the table's addresses."""
    secrets: dict
    """Maps each of the table's letters to the texts that would give such a thing away."""
    user_ids: dict
    sessions: dict
    tokens: dict
    tree: dict

    def client(self, role):
        if role.endswith(" token"):
            return Client(**ApiClient(secret=self.tokens[role.removesuffix(" token")]).defaults)
        client = Client()
        if role in self.sessions:
            client.cookies["sessionid"] = self.sessions[role]
        return client

    def given_away(self, answer, address, role=""):
        secrets = self.secrets
        if role == "pupil":
            # Their own class is no secret from them, but everyone else is.
            secrets = secrets | {"u": [], "x": ["rival", "Belfer", "Borsuk", "Komentarz"]}
        return "".join(
            letter
            for letter, texts in secrets.items()
            if any(text in answer and text not in address for text in texts)
        )


def build(is_private=True):
    people = {
        nick: User.objects.create(nick=nick)
        for nick in ("member", "player", "banned", "staff", "rival")
    }
    people["guest"] = identity.create_guest()
    clients = {role: Client(HTTP_HOST="localhost") for role in people}
    for role, client in clients.items():
        client.force_login(people[role])
    tokens = _tokens()
    User.objects.filter(nick="staff").update(is_staff=True)
    User.objects.filter(nick="banned").update(is_banned=True)
    User.objects.filter(nick="rival").update(unconfirmed_email="a@example.org")
    player, rival = people["player"], people["rival"]
    Profile.objects.create(user=player, avatar=b"picture", avatar_digest="1")

    tournaments, pairing, paired = _tournaments(player, is_private)
    matches = _matches(player, rival, is_private)
    record = {"text": "(;GM[40]SZ[9]PB[Tajemnica])"}
    games = {name: match.id for name, match in matches.items()} | {
        "paired": paired,
        "imported": clients["player"].post("/games/import/", record).url.split("/")[2],
    }
    invited, games["of_invitation"] = _invitations(player, rival, is_private)
    tree = tree_of(matches["game"].game)
    study_places = _studies(player, rival, people["member"], matches, is_private)
    pupils, school_places, school_secrets = private_school.build(player, rival)
    for role, pupil in pupils.items():
        people[role], clients[role] = pupil, Client(HTTP_HOST="localhost")
        clients[role].force_login(pupil)
    dump = Dump(timezone.now().date().replace(day=1))
    dump.write()

    def said(text, key, author=rival):
        return f"{key}/{post_line(author.pk, key, text).pk}"

    said("szach", room_of(games["live"]))
    said("narada", tournaments["taken_down"].stored.room, User.objects.get(nick="staff"))
    for role in ("guest", "member", "staff", "player"):
        greeter = User.objects.get(nick="P1")
        text = "witaj, sekret" if role == "player" else "witaj"
        said(text, conversation_key(greeter.pk, people[role].pk), greeter)
    places = {
        **games,
        **invited,
        **{name: cup.id for name, cup in tournaments.items()},
        "sent": invitations.invite(player, Options(), None).pk,
        "pair": pairing.get_absolute_url(),
        **study_places,
        **school_places,
        "study_line": said("wariant", f"study-{study_places['study']}"),
        "closed_line": said("wariant", f"study-{study_places['closed']}"),
        "live_line": said("podpowiedz", f"study-{study_places['commentary']}", people["member"]),
        "lobby_line": said("hej", "lobby"),
        "table_line": said("szept", room_of(games["game"])),
        "tournament_line": said("narada", tournaments["open"].stored.room),
        "pair_line": said("umowa", pairing.room, User.objects.get(nick="P1")),
        "message": said("sekret", conversation_key(player.pk, rival.pk)),
        "dump": dump.path.name,
        "puzzle": add_to_site(TWO_WAYS),
        "puzzle_id": TWO_WAYS.id,
        "rival": rival.pk,
        "report": Report.objects.create(accused=rival, reason="other").pk,
        "sanction": Sanction.objects.create(target=rival, kind="mute").pk,
        "confirmation": links.confirmation_path(User.objects.get(nick="rival")),
        "reset": links.reset_path(rival),
    }
    secrets = {
        "g": [*games.values(), "SZ[13:11]", "Tajemnica", "szach", "szept"],
        "i": [*invited.values()],
        "t": [*(cup.id for cup in tournaments.values()), "Konklawe", "narada"],
        "p": ["umowa"],
        "s": [study_places["study"], study_places["closed"], "Zasadzka", "wariant"],
        "a": ["podpowiedz"],
        "m": ["sekret"],
        **school_secrets,
    }
    # A log-in's first page of the day renews it, which would be done again after each rollback.
    for role in clients.keys() - {"banned"}:
        clients[role].get("/offline/")
    sessions = {role: client.cookies["sessionid"].value for role, client in clients.items()}
    user_ids = {role: user.pk for role, user in people.items()}
    return World(places, secrets, user_ids, sessions, tokens, tree_json(tree))


def _tokens():
    return {
        **{scope: token_for("player", scope) for scope in ("read", "play", "organise")},
        **{nick: token_for(nick) for nick in ("banned", "member", "staff")},
        "member organise": token_for("member", "organise"),
        "bot": new_account("bot", is_bot=True),
        "wrong": "kropki_wrong",
    }


def _matches(player, rival, is_private):
    terms = {"now": timestamps.now_ms(), "is_private": is_private, "width": 13, "height": 11}
    return {
        "game": Match(player, rival, NO_TERRITORY, **terms).play("aa bb").won_by(BLUE),
        "live": Match(player, rival, **terms).play("aa bb"),
        "correspondence": Match(player, rival, control=TimeControl.correspondence(1), **terms),
    }


def _studies(player, rival, commentator, matches, is_private):
    """The player's, by link and for members, and a commentary on the player's live game."""
    content = Content.of(tree_of(matches["game"].game))
    study, closed = (studies.create(player, "Zasadzka", content, "Zasadzka") for _ in range(2))
    studies.describe(study, "Zasadzka", "", "link" if is_private else "listed")
    studies.describe(closed, "Zasadzka", "", "private")
    Board(closed.chapters.get()).admit(rival)
    spare = chapters.add(closed, player, "Zasadzka", content, None)
    commentary = studies.create(commentator, "Komentarz", content_of())
    followed = chapters.add_game(commentary, commentator, matches["live"].game, None)
    Board(followed).do("comment", node="1", text="podpowiedz", was="")
    places = {"study": study, "closed": closed, "spare": spare}
    places |= {"commentary": commentary, "followed": followed}
    return {name: each.pk for name, each in places.items()}


def _invitations(player, rival, is_private):
    control = TimeControl.correspondence(1)
    accepted = invitations.invite(rival, Options(), control, is_private=is_private)
    game = invitations.accept(accepted.pk, player)
    received = invitations.invite(rival, Options(), None, invitee=player)
    return {"accepted": accepted.pk, "received": received.pk}, game.pk


def _tournaments(player, is_private):
    """Returns them, one of the player's pairings that waits for a time, and a finished game."""
    terms = {"name": "Konklawe", "private": "on" if is_private else ""}
    cups = {name: Cup(player, 2, **terms) for name in ("open", "running", "taken_down")}
    paired = cups["running"].start().win("P1").id
    staff = User.objects.get(nick="staff")
    organising.take_down(cups["taken_down"].id, staff, timezone.now())
    cups["appointed"] = Cup(player, 1, pace="appointment", **terms)
    cups["appointed"].join("player")
    [pairing] = cups["appointed"].start().undecided()
    return cups, pairing, paired
