"""Who may use each address and each socket command. A new one fails here until it has a row."""

import json
import re
from datetime import date
from types import SimpleNamespace

import pytest
from asgiref.sync import sync_to_async
from django.core import signing
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from accounts import links
from accounts.models import User
from accounts.services import identity
from chat.models import Line
from games.history.dumps import Dump
from games.history.trees import tree_of
from games.lobby import invitations
from games.play import commands
from kropki import Options
from kropki.clock import TimeControl
from kropki.tree_json import packed, tree_json
from players.models import Profile, Report, Sanction
from runtime import database, timestamps
from studies import services as studies
from tests.support.api import ApiClient, new_account, token_for
from tests.support.chat import post_line
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE, NO_TERRITORY
from tests.support.matches import Match
from tests.support.puzzles import TWO_WAYS, add_to_site
from tests.support.reviewing import think_in_this_process
from tests.support.tournaments import Cup

ROLES = ("visitor", "guest", "member", "player", "banned", "staff")

# The status for each role in turn. "in" is a redirect to the log-in form.
_TYPED = {"1": 1, "true": True}
OPEN = "200 200 200 200 200 200"
USERS = "in 200 200 200 in 200"
MEMBERS = "in 403 200 200 in 200"
STAFF = "in in in in in 200"
ROUTES = {
    "GET /": OPEN,
    "GET /watch/": OPEN,
    "GET /about/": OPEN,
    "GET /manifest.json": OPEN,
    "GET /robots.txt": OPEN,
    "GET /sitemap.xml": OPEN,
    "GET /rules/": OPEN,
    "GET /learn/": OPEN,
    "JSON /learn/": "400 400 400 400 400 400",
    "GET /privacy/": OPEN,
    "GET /healthz": OPEN,
    "GET /metrics": "404 404 404 404 404 404",
    "GET /language/catalog.js": OPEN,
    "POST /language/ language=pl": "302 302 302 302 302 302",
    "POST /accounts/guest/": "302 302 302 302 302 302",
    "GET /accounts/signup/": "200 200 302 302 200 302",
    "GET /accounts/login/": "200 200 302 302 200 302",
    "POST /accounts/logout/": "302 302 302 302 302 302",
    "GET /accounts/preferences/": OPEN,
    "GET /accounts/profile/": MEMBERS,
    "GET /accounts/password/": MEMBERS,
    "GET /accounts/email/": MEMBERS,
    "POST /accounts/email/resend/": "in 403 302 302 in 302",
    "GET /accounts/email/confirm/{confirmation}/": "302 302 302 302 302 302",
    "GET /accounts/password/forgotten/": OPEN,
    "GET {reset}": OPEN,
    "GET /accounts/data/": USERS,
    "GET /accounts/data.zip": USERS,
    "POST /invitations/new/": "403 302 302 302 403 302",
    "POST /invitations/new/ variant=no-territory": "403 403 302 302 403 302",
    "GET /invitations/{sent}/": OPEN,
    "POST /invitations/{sent}/": "302 302 302 409 302 302",
    "POST /invitations/{received}/": "409 409 409 302 409 409",
    "POST /invitations/{received}/decline/": "in 409 409 302 in 409",
    "POST /invitations/{sent}/cancel/": "in 409 409 302 in 409",
    "POST /pairing/ setting=territory-15": "302 302 302 302 302 302",
    "POST /pairing/ setting=old-standard": "403 403 302 302 403 302",
    "POST /pairing/cancel/": "in 302 302 302 in 302",
    "POST /pairing/correspondence/": "302 302 302 302 302 302",
    "GET /games/": OPEN,
    "GET /games/mine/": USERS,
    "GET /games/next/": "in 302 302 302 in 302",
    "POST /vacation/ days=1": "in 403 302 302 in 302",
    "JSON /games/{correspondence}/notes/ notes=x previous=": "403 404 404 200 403 404",
    "JSON /games/{correspondence}/lines/": "403 404 404 200 403 404",
    "GET /inbox/": USERS,
    "JSON /inbox/read/ url=/": "403 200 200 200 403 200",
    "GET /inbox/settings/": USERS,
    "JSON /inbox/push/": "403 400 400 400 403 400",
    "GET /inbox/push/state/": OPEN,
    "POST /inbox/push/stop/": "in 302 302 302 in 302",
    "POST /inbox/unsubscribe/forged/": "400 400 400 400 400 400",
    "GET /offline/": OPEN,
    "GET /games.sgf": OPEN,
    "GET /games/names/": OPEN,
    "GET /games/import/": OPEN,
    "GET /games/{game}/": OPEN,
    "GET /games/{game}.sgf": OPEN,
    "POST /games/{game}/rematch/": "in 409 409 302 in 409",
    "POST /games/{game}/feature/ remove=": "in 403 403 403 in 302",
    "GET /games/{game}/original/": "in 404 404 404 in 404",
    "GET /games/{imported}/original/": "in 404 404 200 in 404",
    "POST /games/{imported}/reread/ encoding=cp1250": "in 404 404 302 in 404",
    "POST /games/{game}/delete/": "in 404 404 404 in 404",
    "POST /games/{imported}/delete/": "in 404 404 302 in 404",
    "GET /games/{game}/report/": USERS,
    "GET /games/{game}/chat/{table_line}/report/": USERS,
    "GET /chat/{lobby_line}/report/": USERS,
    "GET /api/": "302 302 302 302 302 302",
    "GET /api/docs": OPEN,
    "GET /api/openapi.json": OPEN,
    "GET /accounts/tokens/": MEMBERS,
    "POST /accounts/tokens/1/revoke/": "in 403 302 302 in 302",
    "GET /accounts/bot/": MEMBERS,
    "GET /bots/": OPEN,
    "GET /dumps/": OPEN,
    "GET /dumps/kropki-2026-01.sgf.gz": OPEN,
    "GET /puzzles/": OPEN,
    "GET /puzzles/daily/": OPEN,
    "GET {puzzle}": OPEN,
    "JSON {puzzle}answer/ asks_for=solution": OPEN,
    "GET /studies/": OPEN,
    "GET /studies/new/": OPEN,
    "GET /studies/new.svg": OPEN,
    "GET /studies/{study}/": OPEN,
    "GET /studies/{study}.sgf": OPEN,
    "JSON /studies/judge/": OPEN,
    "JSON /studies/leads/": OPEN,
    "JSON /studies/position/": OPEN,
    "JSON /studies/suggest/": OPEN,
    "JSON /games/{game}/review/": OPEN,
    "JSON /games/{correspondence}/review/": "409 409 409 409 409 409",
    "JSON /games/{game}/review/try/ move=1 stop=true": "404 404 404 404 404 404",
    "POST /computer/": "302 302 302 302 302 302",
    "POST /computer/ variant=old-standard": "403 403 302 302 403 302",
    "JSON /studies/export/": OPEN,
    "JSON /studies/save/": "403 403 200 200 403 200",
    "JSON /studies/save/ id={study} revision=1": "403 403 409 200 403 409",
    "POST /studies/{study}/delete/": "in 404 404 302 in 404",
    "GET /tournaments/": OPEN,
    "GET /tournaments.ics": OPEN,
    "GET /tournaments/new/": MEMBERS,
    "GET /tournaments/{open}/": OPEN,
    "GET /tournaments/{open}/games.sgf": OPEN,
    "GET /tournaments/{open}/standings.csv": OPEN,
    "POST /tournaments/{open}/join/": "403 403 302 302 403 302",
    "POST /tournaments/{open}/withdraw/": "in 302 302 302 in 302",
    "POST /tournaments/{open}/pause/": "in 302 302 302 in 302",
    "POST /tournaments/{open}/start/": "in 403 403 302 in 403",
    "GET /tournaments/{open}/manage/": "in 403 403 200 in 403",
    "POST /tournaments/{open}/manage/ action=cancel": "in 403 403 302 in 403",
    "POST /tournaments/{open}/next-season/": "in 403 403 409 in 403",
    "POST /tournaments/{open}/weekly/": "in 403 403 403 in 409",
    "POST /tournaments/{open}/take-down/": "in 403 403 403 in 302",
    "GET /tournaments/{open}/chat/{tournament_line}/report/": USERS,
    "GET {pair}": "in 403 403 200 in 403",
    "POST {pair} now=": "in 403 403 302 in 403",
    "GET {pair}chat/{pair_line}/report/": "in 404 404 200 in 404",
    "GET /leaderboard/": OPEN,
    "GET /players/": OPEN,
    "GET /players/player/": OPEN,
    "GET /players/player/avatar.webp": OPEN,
    "GET /players/rival/report/": USERS,
    "POST /players/rival/tie/ tie=follow": "in 302 302 302 in 302",
    "GET /admin/login/": "in in 403 403 in in",
    "POST /admin/logout/": "302 302 302 302 302 302",
    "GET /admin/password_change/": "302 302 302 302 302 302",
    "GET /admin/": STAFF,
    "GET /admin/accounts/user/": STAFF,
    "POST /admin/accounts/user/{rival}/change/ deed=ban": "in in in in in 302",
    "GET /admin/accounts/sitesettings/": STAFF,
    "GET /admin/players/report/": STAFF,
    "GET /admin/players/report/{report}/change/": STAFF,
    "GET /admin/players/sanction/": STAFF,
    "POST /admin/players/sanction/{sanction}/delete/": "in in in in in 403",
}

# The first column is for every one of ROLES, with only a cookie. Then come these tokens, of which
# "read", "play" and "organise" are the player's. One with no scope in its name can play.
TOKENS = ("wrong", "banned", "read", "play", "organise", "member", "bot", "member organise")
PUBLIC = "200 401 401 200 200 200 200 200 200"
ANY_TOKEN = "401 401 401 200 200 200 200 200 200"
PLAYING = "401 401 401 403 200 403 200 200 403"
API_ROUTES = {
    "GET /api/nothing": "404 404 404 404 404 404 404 404 404",
    "GET /api/me": ANY_TOKEN,
    "GET /api/me/games": ANY_TOKEN,
    "GET /api/players/player": PUBLIC,
    "GET /api/leaderboards": PUBLIC,
    "GET /api/bots": PUBLIC,
    "GET /api/puzzles/daily": PUBLIC,
    "GET /api/games": PUBLIC,
    "GET /api/games/{game}": PUBLIC,
    "GET /api/games/{imported}": PUBLIC,
    "GET /api/games/{private}": "404 401 401 200 200 200 404 404 404",
    "API /api/games/{correspondence}/commands type=resign id=1": "401 401 401 403 200 403 403 403 403",
    "API /api/games/{correspondence}/commands type=chat id=1 text=hej": PLAYING,
    "API /api/imports text=(;GM[40]SZ[9])": PLAYING,
    "API /api/computer": PLAYING,
    "GET /api/invitations": PUBLIC,
    "GET /api/invitations/{sent}": PUBLIC,
    "API /api/invitations": PLAYING,
    "API /api/invitations/{sent}/accept": "401 401 401 403 409 403 200 200 403",
    "API /api/invitations/{received}/accept": "401 401 401 403 200 403 409 409 403",
    "API /api/invitations/{received}/decline": "401 401 401 403 200 403 409 409 403",
    "API /api/invitations/{sent}/cancel": "401 401 401 403 200 403 409 409 403",
    "GET /api/tournaments": PUBLIC,
    "GET /api/tournaments/{open}": PUBLIC,
    "GET /api/tournaments/{closed}": "404 401 401 200 200 200 404 404 404",
    "API /api/tournaments name=Puchar": "401 401 401 403 403 200 403 403 200",
    "API /api/tournaments/{open}/join": "401 401 401 403 200 403 200 403 403",
    "API /api/tournaments/{open}/withdraw": PLAYING,
    "API /api/tournaments/{open}/start": "401 401 401 403 403 200 403 403 403",
    "API /api/tournaments/{open}/cancel": "401 401 401 403 403 200 403 403 403",
}


@pytest.fixture
def world(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    Dump(date(2026, 1, 1)).write()
    people = {role: identity.sign_up(role, PASSWORD) for role in (*ROLES[2:], "rival")}
    people["guest"] = identity.create_guest()
    User.objects.filter(nick="staff").update(is_staff=True)
    player, rival = people["player"], people["rival"]
    clients = {role: Client() for role in ROLES}
    for role in ROLES[1:]:
        clients[role].force_login(people[role])
    secrets = {scope: token_for("player", scope) for scope in ("read", "play", "organise")}
    secrets |= {nick: token_for(nick) for nick in ("banned", "member")}
    secrets |= {"wrong": "kropki_wrong", "bot": new_account("bot", is_bot=True)}
    secrets["member organise"] = token_for("member", "organise")
    clients |= {f"{name} token": ApiClient(secret=secrets[name]) for name in TOKENS}
    User.objects.filter(nick="banned").update(is_banned=True)
    User.objects.filter(nick="rival").update(unconfirmed_email="a@example.org")
    Profile.objects.create(user=player, avatar=b"picture", avatar_digest="1")
    game = Match(player, rival, NO_TERRITORY, now=timestamps.now_ms()).play("aa").won_by(BLUE).game
    open_cup, running = Cup(player, 2), Cup(player, 1, pace="appointment")
    running.join("player")
    [pair] = running.start().undecided()
    for room in (None, game.pk, open_cup.stored.room, pair.room):
        post_line(rival.pk, room, None, commands.Chat(id="1", text="hej"))
    imported = clients["player"].post("/games/import/", {"text": "(;GM[40]SZ[9])"}).url
    places = {
        "game": game.pk,
        "correspondence": Match(player, rival, control=TimeControl.correspondence(1)).id,
        "private": Match(player, rival, is_private=True).won_by(BLUE).id,
        "closed": Cup(player, 0, private="on").id,
        "imported": imported.split("/")[2],
        "sent": invitations.invite(player, Options(), None).pk,
        "received": invitations.invite(rival, Options(), None, invitee=player).pk,
        "lobby_line": Line.objects.get(game=None, room="").pk,
        "open": open_cup.id,
        "tournament_line": Line.objects.get(room=open_cup.stored.room).pk,
        "pair": pair.get_absolute_url(),
        "pair_line": Line.objects.get(room=pair.room).pk,
        "table_line": Line.objects.get(game=game).pk,
        "study": studies.create(player, "plan", packed(tree_of(game))).pk,
        "puzzle": add_to_site(TWO_WAYS),
        "rival": rival.pk,
        "report": Report.objects.create(accused=rival, reason="other").pk,
        "sanction": Sanction.objects.create(target=rival, kind="mute").pk,
        "confirmation": signing.dumps([rival.pk, "a@example.org"], salt="confirm e-mail"),
        "reset": links.reset_path(rival),
    }
    return SimpleNamespace(clients=clients, places=places, tree=tree_json(tree_of(game)))


def outcome(world, role, row):
    method, path, *pairs = row.format(**world.places).split()
    fields = dict(pair.split("=") for pair in pairs)
    client = Client(**world.clients[role].defaults)
    client.cookies.load({name: each.value for name, each in world.clients[role].cookies.items()})
    with transaction.atomic():
        if method == "API":
            response = client.post(path, fields, content_type="application/json")
        elif method == "JSON":
            board = {"tree": world.tree} if path.startswith("/studies/") else {}
            typed = {name: _TYPED.get(value, value) for name, value in fields.items()}
            body = json.dumps(board | typed)
            response = client.post(path, body, content_type="application/json")
        else:
            response = client.post(path, fields) if method == "POST" else client.get(path)
        transaction.set_rollback(True)
    return "in" if "/login/" in response.get("Location", "") else str(response.status_code)


def test_each_role_gets_what_the_table_says(world, compiled_search, monkeypatch):
    think_in_this_process(monkeypatch)
    found = {row: " ".join(outcome(world, role, row) for role in ROLES) for row in ROUTES}
    assert found == ROUTES


def test_each_kind_of_caller_gets_from_the_api_what_the_table_says(world, monkeypatch):
    # Live play's own threads would not see this test's transaction.
    monkeypatch.setattr(database, "_run", lambda threads, job: sync_to_async(job)())
    found = {}
    for row in API_ROUTES:
        [by_cookie] = {outcome(world, role, row) for role in ROLES}
        found[row] = " ".join(
            [by_cookie, *(outcome(world, f"{each} token", row) for each in TOKENS)]
        )
    assert found == API_ROUTES


def test_on_every_page_a_token_is_a_visitor(world, compiled_search, monkeypatch):
    think_in_this_process(monkeypatch)
    found = {row: outcome(world, "play token", row) for row in ROUTES}
    assert found == {row: statuses.split()[0] for row, statuses in ROUTES.items()}


def views_in(resolver):
    for pattern in resolver.url_patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern
        elif pattern.app_name not in ("admin", "ninja"):
            yield from views_in(pattern)


def test_the_table_has_every_route(world):
    paths = [row.format(**world.places).split()[1] for row in ROUTES | API_ROUTES]
    covered = [resolve(path) for path in paths]
    missing = [
        str(pattern.pattern)
        for pattern in views_in(get_resolver())
        if not any(
            match.func is pattern.callback
            and match.route.endswith(str(pattern.pattern).lstrip("^"))
            for match in covered
        )
    ]
    assert missing == []


def test_the_table_has_every_route_of_the_api(client):
    rows = [row.replace("API", "POST").split()[:2] for row in API_ROUTES]
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        address = re.sub(r"\{\w+\}", "[^/]+", path)
        covered = {method.lower() for method, each in rows if re.fullmatch(address, each)}
        assert covered == methods.keys(), path


def test_only_staff_reach_any_page_of_the_admin(world):
    [admin] = [
        each for each in get_resolver().url_patterns if getattr(each, "app_name", "") == "admin"
    ]
    models = [str(each.pattern) for each in admin.url_patterns if isinstance(each, URLResolver)]
    assert {f"GET /admin/{model}" for model in models} <= ROUTES.keys()
    for model in models:
        for page in ("add/", "1/change/", "1/delete/", "1/history/"):
            assert {outcome(world, role, f"GET /admin/{model}{page}") for role in ROLES[:-1]} == {
                "in"
            }
