"""Making, joining and managing a tournament through its forms, and its files and API."""

import csv
from datetime import timedelta
from io import StringIO
from operator import itemgetter

import pytest
from django.test import Client
from django.utils import timezone
from icalendar import Calendar

from accounts.models import User
from games.models import Game
from kropki.sgf.record import read
from tests.support.matches import refused
from tests.support.tournaments import notifications_of, player
from tournaments import models
from tournaments.formats.results import Format
from tournaments.models import Tournament

NEW = "/tournaments/new/"


def tomorrow():
    return f"{timezone.now() + timedelta(days=1):%Y-%m-%d}T18:00"


@pytest.fixture
def manage(client_of, member):
    def post(tournament, action, **fields):
        return client_of(member).post(f"{tournament.url}manage/", {"action": action, **fields})

    return post


def test_an_unknown_action_is_refused_by_name(client_of, member, tournament):
    page = client_of(member).post(f"{tournament(2).url}manage/", {"action": "cancle"})
    assert (page.status_code, "action: There is no such action." in page.text) == (400, True)


def test_a_name_and_empty_posts_are_enough(client_of, member, client):
    url = client_of(member).post(NEW, {"name": "Puchar"}).url
    api = f"/api/tournaments/{url.split('/')[2]}"
    for nick in ("P1", "P2", "P3", "P4"):
        assert client_of(player(nick)).post(f"{url}join/").url == url
    client_of(player("P4")).post(f"{url}withdraw/")
    found = client.get(api).json()
    assert (found["state"], found["pairings"]) == ("open", [])
    assert [(row["nick"], row["points"]) for row in found["standings"]] == [
        *(("P1", 0), ("P2", 0), ("P3", 0))
    ]
    client_of(member).post(f"{url}start/")
    columns = "round", "table", "blue", "red", "game", "result"
    assert [*map(itemgetter(*columns), client.get(api).json()["pairings"])] == [
        (1, 1, "P2", "P3", Game.objects.get().pk, None),
        (1, None, "P1", None, None, "bye"),
    ]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"name": "\u200b"}, "required"),
        ({"name": "x" * 61}, "at most 60"),
        ({"format": "duel"}, "valid choice"),
        ({"format": "swiss", "rounds": "31"}, "less than or equal to 30"),
        ({"format": "arena", "clock": "days"}, "An arena pairs those who are present"),
        ({"format": "arena", "pace": "appointment"}, "An arena pairs those who are present"),
        ({"format": "league", "division_size": "3", "promotions": "2"}, "At most half"),
        ({"stakes": "rated", "allows_guests": "on"}, "always casual"),
        ({"min_rating": "1600", "max_rating": "1500"}, "below the lowest"),
        ({"starts_at": "2020-01-01T10:00"}, "within the coming year"),
        ({"starts_at": "9999-12-31T23:59"}, "errorlist"),
        ({"size": "1000"}, "errorlist"),
    ],
)
def test_terms_that_cannot_work_are_refused_with_the_reason(client_of, member, fields, reason):
    page = client_of(member).post(NEW, {"name": "Puchar", "description": "Witamy", **fields}).text
    assert reason in page
    assert "Witamy" in page
    assert not Tournament.objects.exists()


def test_making_tournaments_has_a_rate_and_a_double_click_makes_one(client_of, member):
    client = client_of(member)
    client.get(NEW)
    first, again = (client.post(NEW, {"name": "A", "form_id": "a"})["Location"] for _ in range(2))
    assert first == again
    statuses = [client.post(NEW, {"name": "B"}).status_code for _ in range(20)]
    assert statuses == [302] * 19 + [429]


def test_a_round_robin_is_full_at_thirty(tournament):
    full = tournament(30)
    with refused("event-full"):
        full.join("P31")
    assert min(models.MAX_PLAYERS[Format.SWISS], models.MAX_PLAYERS[Format.ARENA]) >= 500


def test_a_class_joins_as_guests_by_the_organiser_s_link(tournament, client_of, member):
    lesson = tournament(0, format="arena", allows_guests="on", entry_code="5b")
    page = client_of(member).get(f"{lesson.url}manage/").text
    assert f"{lesson.url}?code=5b" in page
    assert 'class="qr-code"' in page
    assert 'value="5b"' in Client().get(f"{lesson.url}?code=5b").text
    for number in range(25):
        fields = {"nick": f"uczeń{number}", "code": " 5B"}
        assert Client().post(f"{lesson.url}join/", fields).status_code == 302
    assert str(lesson.stored.entries.first()) == "*uczeń0"


def test_the_code_is_never_shown_and_cannot_be_guessed_at_length(tournament):
    lesson = tournament(0, allows_guests="on", entry_code="sekret")
    for address in (lesson.url, f"/api/tournaments/{lesson.id}", "/tournaments/"):
        assert "sekret" not in Client().get(address).text
    statuses = [Client().post(f"{lesson.url}join/", {"code": "x"}).status_code for _ in range(21)]
    assert statuses == [403] * 20 + [429]
    assert not User.objects.filter(nick__startswith="*")


def test_entry_by_rating_and_by_approval(tournament, manage):
    closed = tournament(0, min_rating="1600")
    with refused("rating-outside"):
        closed.join("P1")
    manage(closed, "limits", needs_approval="on")
    first, second = closed.join("P1"), closed.join("P2")
    assert notifications_of("Żaneta") == ["requested"]
    manage(closed, "approve", entry=first.pk)
    manage(closed, "remove", entry=second.pk)
    assert closed.entry("P1").status == "active"
    with refused("removed"):
        closed.join("P2")
    with refused("too-few-players"):
        closed.start()


def test_everything_that_an_organiser_does_is_logged_in_public(tournament, manage, client, other):
    played = tournament(4)
    manage(played, "time", time=tomorrow())
    manage(played, "organiser", nick="bartek")
    won = played.start().pairing_of("P1")
    played.win("P1")
    manage(played, "correct", pairing=won.pk, result="1/2-1/2")
    assert (played.points()["P1"], won.game.result) == (0.5, "B+R")
    manage(played, "remove", entry=played.entry("P3").pk)
    manage(played, "cancel")
    page = client.get(played.url).text
    for line in (
        *("The time was moved to", "Made an organiser: Bartek", "Removed: P3"),
        *("P1 – P4 was changed from 1–0 to ½–½", "The tournament was cancelled"),
    ):
        assert line in page
    assert played.play_round().advance(hours=1).stored.round == 1


def test_a_correction_after_the_end_moves_the_trophy(tournament, manage, client):
    played = tournament(2).start().play_out()
    assert 'class="place-1"' in client.get("/players/P1/").text
    manage(played, "correct", pairing=played.stored.pairings.get().pk, result="0-1")
    assert 'class="place-1"' in client.get("/players/P2/").text
    assert 'class="place-2"' in client.get("/players/P1/").text


def test_a_bracket_that_has_moved_on_stands_but_a_tied_final_is_played_on(tournament, manage):
    played = tournament(4, format="knockout").start().play_out()
    first, _, final = played.stored.pairings.order_by("pk")
    assert "A later game depends" in manage(played, "correct", pairing=first.pk, result="0-1").text
    manage(played, "correct", pairing=final.pk, result="1/2-1/2")
    played.advance().advance(hours=1).win("P2")
    assert played.advance().entry("P2").place == 1


def test_a_tournament_that_is_taken_down_leaves_its_name_nowhere(
    tournament, client_of, staff, django_capture_on_commit_callbacks
):
    rude = tournament(2, name="Brzydkie", starts_at=tomorrow()).start().play_out()
    with django_capture_on_commit_callbacks(execute=True):
        client_of(staff).post(f"{rude.url}take-down/")
    client, game = client_of(player("P1")), Game.objects.get()
    assert client.get(rude.url).status_code == 404
    for address in (
        *("/tournaments/", "/tournaments.ics", "/players/P1/", "/inbox/", "/games/"),
        *(f"/games/{game.pk}/", f"/games/{game.pk}.sgf", f"/api/tournaments/{rude.id}"),
    ):
        assert "Brzydkie" not in client.get(address).text


def test_a_private_tournament_opens_by_its_address_and_is_listed_only_for_its_own(
    tournament, client, client_of
):
    played = tournament(2, name="Tajny", private="on").start().play_out()
    for address in (played.url, f"{played.url}standings.csv", f"/api/tournaments/{played.id}"):
        assert "Tajny" in client.get(address).text
    pages = [client_of(player(nick)).get("/tournaments/").text for nick in ("P1", "P3")]
    assert ["Tajny" in page for page in pages] == [True, False]


def test_the_calendar_and_its_feed(tournament, client, client_of):
    name = "Zima, 2027; a\\b"
    tournament(0, name=name, starts_at=tomorrow())
    tournament(2, name="Było").start().play_out()
    tournament(2, name="Trwa").start()
    tournament(1, name="Tajny", private="on", starts_at=tomorrow())
    client.cookies["time_zone"] = "Asia/Tokyo"
    page = client.get("/tournaments/").text
    assert page.index("Trwa") < page.index("Zima") < page.index("03:00") < page.index("Było")
    assert "Tajny" not in page
    assert "Tajny" in client_of(player("P1")).get("/tournaments/").text
    feed = Calendar.from_ical(client.get("/tournaments.ics").content).events
    assert sorted(each["summary"] for each in feed) == ["Było", "Trwa", name]
    assert f"{feed[0].start:%Y-%m-%dT%H:%M}" == tomorrow()


@pytest.mark.parametrize("private", ["", "on"])
def test_all_games_come_as_one_sgf_with_tournament_and_round(tournament, client, private):
    name = "Puchar] \\ Śląska"
    played, _ = (tournament(4, name=name, private=private).start().play_out() for _ in range(2))
    records = [*read(b"".join(client.get(f"{played.url}games.sgf")))]
    assert sorted((each.tree.facts["EV"], each.tree.facts["RO"]) for each in records) == [
        (name, number) for number in "112233"
    ]
    listed = client.get(f"/api/games?event={played.id}").json()["games"]
    assert [each["event"] for each in listed] == ([] if private else [played.id] * 6)
    assert client.get(f"/games/?event={played.id}").text.count("Śląska") == len(listed)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "x;=1+1", 'x",=1'])
def test_no_name_or_nick_becomes_a_formula(tournament, client, name):
    played = tournament(1, name=name)
    played.join("-P2")
    played.start().win("P1")
    text = client.get(f"{played.url}standings.csv").content.decode("utf-8-sig")
    assert [row["points"] for row in csv.DictReader(StringIO(text))] == ["1", "0"]
    for delimiter in ",;":
        cells = [cell for row in csv.reader(StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_an_organiser_s_text_stays_text(tournament, client_of):
    played = tournament(2, name="<i>x</i>", description="<i>y</i>", pace="appointment").start()
    client = client_of(player("P1"))
    for address in (
        played.url,
        "/tournaments/",
        "/inbox/",
        played.undecided()[0].get_absolute_url(),
    ):
        page = client.get(address).text
        assert "&lt;i&gt;x" in page
        assert "<i>x" not in page
        assert "<i>y" not in page


@pytest.mark.parametrize("kind", [each for each in Format if each is not Format.TEAM_MATCH])
def test_a_page_explains_its_own_rules_and_costs_the_same_at_any_size(
    tournament, client, django_assert_max_num_queries, kind
):
    played = tournament(24, format=kind).start().advance(" ".join(f"P{n}" for n in range(1, 25)))
    with django_assert_max_num_queries(30):
        page = client.get(played.url).text
    assert ("Then by Buchholz" in page) == (kind is Format.SWISS)
    assert ("Then by Sonneborn-Berger" in page) == (kind not in (Format.SWISS, Format.KNOCKOUT))
    assert page.count('class="thumbnail') == (8 if kind is Format.KNOCKOUT else 12)
    for query in ("round=99999", "round=²", "round=-1", "page=0", "pairings=9", "log=x", "me"):
        assert client.get(f"{played.url}?{query}").status_code == 200
