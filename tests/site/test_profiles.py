"""What a profile, the leaderboard and a list of games say of a player's results."""

import re

import pytest
from django.utils import timezone

from accounts.models import User
from games.history import summary
from players import ranking
from tests.support.diagrams import BLUE, RED
from tests.support.matches import START, Match

DAY_MS = 24 * 60 * 60 * 1000
RECORDS = (
    ("zaneta77", "Bartek", "B+R"),
    ("bartek", "ZANETA77", "B+3"),
    ("Kret", "Żaneta z Łodzi", "W+T"),
    ("zaneta77", "Kret", "0"),
    ("Kret", "Bartek", "B+R"),
    ("zaneta77", "Kret", "?"),
)


def words(page, pattern):
    found = re.findall(pattern, page.text, re.DOTALL)
    return [" ".join(re.sub("<[^>]*>", " ", each).split()) for each in found]


def summary_of(client, **filters):
    return words(client.get("/games/", filters), r'id="summary">(.*?)</p>')[0]


def rate(nick, value, deviation):
    user = User.objects.create(nick=nick)
    columns = {"value": value, "deviation": deviation, "games": 5, "played_at": timezone.now()}
    return user.ratings.create(variant="territory", **columns)


@pytest.fixture
def importer(client_of, member):
    client = client_of(member)
    text = "".join(
        f"(;GM[40]SZ[9]PB[{blue}]PW[{red}]RE[{result}])" for blue, red, result in RECORDS
    )
    client.post("/games/import/", {"text": text})
    client.post(
        "/accounts/profile/", {"other_nicks": " Zaneta77 \r\n\r\nżaneta z łodzi\r\nzaneta77"}
    )
    return client


def test_a_new_profile_has_no_empty_card(client, member):
    assert client.get("/players/Żaneta/").text.count("<section") == 1


def test_provisional_players_rank_below_the_others_on_both_pages(client, monkeypatch):
    ratings = [
        rate("Ala", 1600, 60),
        rate("Ela", 1600, 60),
        rate("Ola", 1900, 200),
        rate("Ula", 1400, 200),
    ]
    rows = words(client.get("/leaderboard/"), r"<li\b[^>]*>(.*?)</li>")
    assert rows == ["1 Ala 1600", "2 Ela 1600", "Provisional 3 Ola 1900?", "4 Ula 1400?"]
    assert [*map(ranking.rank_of, ratings)] == [1, 2, 3, 4]
    assert "Rank 3" in client.get("/players/Ola/").text
    assert [each["nick"] for each in client.get("/api/leaderboards").json()["territory"]] == [
        "Ala",
        "Ela",
    ]
    monkeypatch.setattr(ranking, "MAX_RANK", 3)
    assert [*map(ranking.rank_of, ratings)] == [1, 2, 3, None]


def test_best_wins_name_each_opponent_once_and_keep_private_games_private(
    client, client_of, member
):
    weak, strong, secret = (
        rate(nick, value, 60).user for nick, value in (("Ala", 1400), ("Ela", 1800), ("Ola", 2000))
    )
    games = (
        (weak, BLUE, False),
        (strong, BLUE, False),
        (strong, BLUE, False),
        (secret, RED, False),
        (secret, BLUE, True),
    )
    for day, (opponent, winner, is_private) in zip((0, 1, 2, 3, 10), games, strict=True):
        terms = {"is_rated": True, "is_private": is_private, "now": START + day * DAY_MS}
        Match(member, opponent, **terms).play("aa bb").won_by(winner)

    def best(reader):
        card = (
            reader.get("/players/Żaneta/").text.partition("best-wins")[2].partition("</section>")[0]
        )
        return re.findall('data-player="(.*?)"', card)

    assert (best(client), best(client_of(member))) == (["Ela", "Ala"], ["Ola", "Ela", "Ala"])
    page = client.get("/players/Żaneta/")
    assert words(page, "<figcaption.*?</figcaption>") == ["15 Jan 2027 25 Jan 2027"]
    assert re.findall(r"([\d.]+),", words(page, 'points="(.*?)"')[0]) == [
        "0.0",
        "0.0",
        "10.0",
        "20.0",
        "30.0",
        "100.0",
    ]


def test_a_list_says_won_and_lost_to_its_owner(client, client_of, member, other, staff):
    for index, (blue, red) in enumerate(((member, other), (other, member), (other, staff))):
        Match(blue, red, now=START - index).play("aa bb").won_by(BLUE)

    def outcomes(reader, path):
        return words(reader.get(path), r'<b class="outcome[^>]*>(.*?)</b>')

    assert outcomes(client_of(member), "/games/") == ["Won", "Lost"]
    assert outcomes(client_of(member), "/games/?player=") == ["Won", "Lost", "Blue wins"]
    assert outcomes(client_of(member), "/players/Bartek/") == ["Lost", "Won", "Won"]
    assert outcomes(client, "/games/") == ["Blue wins"] * 3


def test_a_search_gives_its_count_with_wins_and_losses(client, member, other, monkeypatch):
    for index, winner in enumerate((BLUE, BLUE, RED)):
        Match(member, other, now=START - 10 * index).play("aa bb").won_by(winner)
    Match(member, other, now=START - 99).send(BLUE, "abort")
    assert summary_of(client, player="Bartek") == "Games: 4. Played here: won 1, drawn 0, lost 2."
    assert summary_of(client, size="9x9") == "Games: 4. Blue won 2, Red won 1, drawn 0."
    monkeypatch.setattr(summary, "MAX_COUNTED", 2)
    assert (
        summary_of(client, player="Żaneta")
        == "Games: over 2. Of the newest 2: Played here: won 2, drawn 0, lost 0."
    )


def test_imports_under_other_nicks_count_apart_from_games_played_here(importer, member, other):
    Match(member, other).play("aa bb").won_by(RED)
    here = "Played here: won 0, drawn 0, lost 1."
    assert (
        summary_of(importer, player="Żaneta")
        == f"Games: 7. {here} Imported: won 2, drawn 1, lost 1."
    )
    assert (
        summary_of(importer, player="Żaneta", opponent="Bartek")
        == f"Games: 3. {here} Imported: won 1, drawn 0, lost 1."
    )
    assert (
        summary_of(importer, player="Żaneta", result="won")
        == "Games: 2. Imported: won 2, drawn 0, lost 0."
    )
    [card] = words(importer.get("/players/Żaneta/"), r'id="other-sites">(.*?)</section>')
    assert "Territory won 2, drawn 1, lost 1" in card
    assert "Against Kret won 1, drawn 1, lost 0" in card
    assert "this nick: won 1, drawn 0, lost 1" in importer.get("/players/Bartek/").text
    assert not member.ratings.exists()


def test_other_nicks_and_their_results_are_nobody_else_s(importer, client_of, other):
    stranger = client_of(other)
    stranger.post("/games/import/", {"text": "(;GM[40]SZ[9]PB[zaneta77]PW[Kret]RE[B+R])"})
    shown = stranger.get("/players/Żaneta/").text + stranger.get("/games/?player=Żaneta").text
    assert not re.search("zaneta77|Kret|other-sites", shown)
    assert summary_of(importer, player="Żaneta").startswith("Games: 6.")


def test_too_many_nicks_are_refused_and_stay_in_the_form(importer, member):
    typed = "\n".join(f"nick{number}" for number in range(11))
    page = importer.post("/accounts/profile/", {"other_nicks": typed}).text
    assert ("at most 10 nicks" in page, typed in page, member.other_nicks.count()) == (
        True,
        True,
        2,
    )
