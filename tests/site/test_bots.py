import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from accounts.models import Relationship, User
from bots import services
from bots.models import OnlineBot
from bots.terms import AcceptedTerms
from games.lobby import invitations, pairing
from games.models import Seek
from games.ratings.models import Rating
from kropki import Options
from runtime import timestamps
from tests.support.api import ApiClient
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE
from tests.support.matches import Match, refused
from tests.support.tournaments import Cup
from tournaments.forms import TournamentForm
from tournaments.presence import BOTS
from tournaments.services import rounds


@pytest.fixture
def bot(other):
    services.convert(other)
    other.refresh_from_db()
    return other


def test_becoming_a_bot_takes_the_password(member, guest, client_of):
    Match(member, guest).play("aa bb").won_by(BLUE)
    for password, is_bot in (("guess", False), (PASSWORD, True)):
        client_of(member).post("/accounts/bot/", {"password": password})
        assert ApiClient(member).read("/me")["bot"] is is_bot


def test_a_rated_game_rules_it_out_unless_it_was_aborted(member, other):
    match = Match(member, other, is_rated=True)
    with refused("has-rated-games"):
        services.convert(member)
    match.send(BLUE, "abort")
    assert services.refusal_to_convert(member) is None
    Match(member, other, is_rated=True).play("aa bb").won_by(BLUE)
    with refused("has-rated-games"):
        services.convert(other)


def test_a_new_bot_leaves_the_queue_and_the_tournaments_that_do_not_want_it(member, other):
    closed, opened = Cup(member, 0), Cup(member, 0, allows_bots="on")
    for tournament in (closed, opened):
        tournament.join("Bartek")
    pairing.wait(other, ["territory-15"], timestamps.now_ms())
    services.convert(other)
    assert [each.tournament_id for each in other.entries.all()] == [opened.id]
    assert not Seek.objects.exists()
    with refused("no-bots"):
        closed.join("Bartek")


def test_a_bot_stays_out_of_play_now_and_the_leaderboards(bot, member, client_of):
    assert client_of(bot).post("/pairing/", {"setting": "territory-15"}).status_code == 403
    for user in (bot, member):
        Rating.objects.create(
            user=user, variant="territory", deviation=50, played_at=timezone.now()
        )
    assert [each["nick"] for each in ApiClient().read("/leaderboards")["territory"]] == ["Żaneta"]


def test_an_arena_pairs_a_bot_that_is_online(bot, member):
    arena = Cup(member, 1, format="arena", allows_bots="on")
    arena.join("Bartek")
    arena.start()
    presence = {arena.stored.room: {User.objects.get(nick="P1").pk}}
    rounds.advance(arena.id, arena.now, presence)
    assert arena.undecided() == []
    rounds.advance(arena.id, arena.now, presence | {BOTS: {bot.pk}})
    assert len(arena.undecided()) == 1
    assert (
        "allows_bots"
        in TournamentForm({"name": "x", "allows_bots": "on", "pace": "appointment"}).errors
    )


def test_every_page_marks_a_bot_s_nick(bot, member, client_of):
    now = timestamps.now_ms()
    ended = Match(member, bot, now=now).play("aa bb").won_by(BLUE)
    running = Match(member, bot, now=now)
    tournament = Cup(member, 1, allows_bots="on")
    tournament.join("Bartek")
    tournament.start()
    invitations.invite(bot, Options(), None)
    received = invitations.invite(bot, Options(), None, invitee=member)
    Relationship.objects.create(owner=member, other=bot, kind=Relationship.Kind.FOLLOWS)
    OnlineBot.objects.create(user=bot, seen_at=timezone.now())
    pages = [
        *("/", "/inbox/", "/games/", "/games/mine/", "/games/names/?q=bar", "/bots/"),
        *("/players/Bartek/", "/players/?q=bar", "/players/Bartek/report/"),
        *(ended.url, f"/games/{ended.id}.sgf", f"/games/{ended.id}.svg", running.url),
        *(
            received.get_absolute_url(),
            tournament.url,
            f"{tournament.url}manage/",
            f"{tournament.url}standings.csv",
        ),
    ]
    for reader, paths in ((member, pages), (bot, ["/", "/accounts/tokens/"])):
        for path in paths:
            markup = client_of(reader).get(path).text
            text = re.sub(r"(?s)<script.*?</script>|<[^>]*>|\\", "", markup)
            assert text.count("Bartek") == text.count("[BOT] Bartek") > 0, path


def test_programs_get_the_plain_nick_and_either_form_finds_the_bot(bot, member):
    game = ApiClient().read(f"/games/{Match(member, bot).id}")
    assert (game["players"]["red"], game["bots"]) == ("Bartek", ["Bartek"])
    assert ApiClient(member).send("/invitations", opponent=str(bot)).json()["invitee"] == "Bartek"


def test_the_button_invites_on_terms_that_the_bot_accepts(bot, member, client_of):
    terms = AcceptedTerms(variants=["old-standard"], paces=["correspondence"], max_side=12)
    OnlineBot.objects.create(user=bot, stated_terms=terms.model_dump(), seen_at=timezone.now())
    client = client_of(member)
    page = client.get("/bots/").text
    assert "5 to 12 points a side" in page
    form = client.get(unescape(re.search(r'href="(/invitations/new/[^"]+)"', page)[1])).context[
        "form"
    ]
    client.post("/invitations/new/", form.initial)
    [received] = ApiClient(bot).read("/invitations")["invitations"]
    assert (received["invitee"], terms.objection_to(received)) == ("Bartek", None)
    block = Relationship.objects.create(owner=bot, other=member, kind=Relationship.Kind.BLOCKS)
    assert "No bots are online" in client.get("/bots/").text
    block.delete()
    OnlineBot.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert "No bots are online" in client.get("/bots/").text
