"""Tournaments at real tables: names, results, the timer, and the pages for print and projector."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Relationship
from accounts.models.token import Scope
from accounts.services import tokens
from tests.support.clubs import make_class, make_club
from tests.support.tournaments import Cup, PaperCup, notifications_of, player
from tournaments.forms import TournamentForm
from tournaments.models import Tournament
from tournaments.services import due, organising

FIVE = "Ala Bartek Celina Darek Ewa"


@pytest.fixture
def swiss(member):
    return PaperCup(member, FIVE, format="swiss", rounds="3").start()


def names_in(cup):
    return [row["nick"] for row in cup.told()["standings"]]


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout", "groups", "league"])
def test_each_format_is_played_to_its_end_with_no_game(member, client, kind):
    cup = PaperCup(member, f"{FIVE} Filip", format=kind, rounds="3", group_size="3")
    told = cup.start().play_out().told()
    assert told["state"] == "finished"
    assert (told["standings"][0]["nick"], told["standings"][0]["place"]) == ("Ala", 1)
    assert not any(each["game"] for each in told["pairings"])
    for page in ("", "projector/", "print/standings/", "print/pairings/", "standings.csv"):
        assert "Ala" in client.get(cup.url + page).text


@pytest.mark.parametrize(
    ("field", "value"), [("format", "arena"), ("stakes", "rated"), ("allows_bots", "on")]
)
def test_what_paper_cannot_have_is_refused(field, value):
    assert [*TournamentForm({"name": "Cup", "pace": "paper", field: value}).errors] == [field]


def test_time_and_downtime_change_nothing(member):
    cup = PaperCup(member, FIVE, format="swiss")
    starts_at = cup.now + timedelta(hours=1)
    cup.manage("time", time=starts_at.isoformat())
    assert cup.go_down(hours=2).advance(days=1).stored.starts_at == starts_at
    assert cup.stored.state == "open"
    cup.start().go_down(days=2).advance(days=400)
    assert len(cup.undecided()) == 2
    assert cup.play_round().advance(days=400).stored.round == 1
    assert due.due_tournaments(cup.now, {}) == {}


def test_a_forgotten_one_leaves_the_calendar_but_not_its_organisers_list(swiss, member):
    assert swiss.url in swiss.page_for("Reader", "/tournaments/")
    swiss.advance(days=31)
    assert swiss.url not in swiss.page_for("Reader", "/tournaments/")
    assert swiss.url in swiss.page_for(member.nick, "/tournaments/")


def test_no_forfeit_withdraws_a_player_and_no_withdrawal_decides_a_game(swiss):
    for _ in range(2):
        for pairing in swiss.undecided():
            swiss.set_result(pairing, "-/-")
        swiss.start()
    assert {row["status"] for row in swiss.told()["standings"]} == {"active"}
    leaver = swiss.undecided()[0].blue
    swiss.post(f"entrants/{leaver.pk}/", withdraw="")
    assert (swiss.entry(leaver.name).status, len(swiss.undecided())) == ("withdrawn", 2)
    swiss.post(f"entrants/{leaver.pk}/", reinstate="")
    assert swiss.entry(leaver.name).status == "active"


def test_the_next_round_is_drawn_from_a_corrected_last_result(member):
    cup = PaperCup(member, "Ala Bartek Celina Darek", format="knockout").start()
    cup.win("Ala")
    last = cup.win("Bartek")
    assert "Draw round 2" in cup.page_for(member.nick, f"{cup.url}results/")
    cup.set_result(last, "0-1")
    assert cup.start().tables() == ["Ala – Celina"]
    cup.set_result(last, "1-0")
    assert cup.tables() == ["Ala – Bartek"]
    final = cup.win("Bartek")
    for result in ("0-1", "none"):
        assert cup.set_result(last, result).status_code == 409
    cup.set_result(final, "none")
    assert (cup.stored.state, cup.entry("Bartek").place) == ("running", None)
    cup.win("Ala")
    assert names_in(cup)[:2] == ["Ala", "Bartek"]


def test_a_double_tap_counts_once_and_a_second_organiser_overwrites_nothing_unseen(swiss):
    pairing = swiss.undecided()[0]
    for _ in range(2):
        assert swiss.set_result(pairing, "1-0", shown="none").status_code == 302
    assert swiss.log().count("corrected") == 1
    clash = swiss.set_result(pairing, "0-1", shown="none")
    assert (clash.status_code, "has just been changed" in clash.text) == (409, True)
    swiss.set_result(pairing, "1/2-1/2", shown="1-0")
    assert swiss.told()["pairings"][0]["result"] == "1/2-1/2"


def test_a_bad_result_changes_nothing(swiss, member, other):
    pairing, bye = swiss.undecided()[0], swiss.stored.pairings.get(red=None)
    elsewhere = PaperCup(other, "Ola Piotr").start().undecided()[0]
    assert [swiss.set_result(pairing, each).status_code for each in ("", "bye", "2-0")] == [400] * 3
    assert [swiss.set_result(each, "1-0").status_code for each in (bye, elsewhere)] == [409] * 2
    assert swiss.set_result(pairing, "1-0", by=other).status_code == 403
    assert Cup(member, 2).post("results/", pairing=1, result="1-0").status_code == 409
    assert "corrected" not in swiss.log()


def test_a_draw_with_results_is_not_undone(swiss):
    pairing = swiss.play_round().start().win("Ala")
    assert swiss.manage("undraw", round=2).status_code == 409
    swiss.set_result(pairing, "none")
    swiss.manage("undraw", round=2)
    assert swiss.advance(days=3).stored.round == 1
    assert swiss.start().stored.round == 2


def test_names_are_read_from_a_file_and_can_be_corrected_and_removed(member):
    cup = PaperCup(member)
    sheet = "Nr;Imię;Nazwisko\n1;Anna;Kowalska\n\n2;Jan;Nowak\n3;Ola;Lis\n"
    cup.post("entrants/", file=SimpleUploadedFile("list.csv", sheet.encode()))
    cup.post(f"entrants/{cup.entry('Ola Lis').pk}/", withdraw="")
    address = f"entrants/{cup.entry('Jan Nowak').pk}/"
    assert cup.post(address, name="anna kowalska").status_code == 409
    cup.start().post(address, name="=Jan <b>")
    assert names_in(cup) == ["Anna Kowalska", "=Jan <b>"]
    assert "=Jan &lt;b&gt;" in cup.page_for("Reader")
    assert ",'=Jan <b>," in cup.page_for("Reader", f"{cup.url}standings.csv")


def test_a_duplicate_is_named_and_nothing_is_added(member):
    cup = PaperCup(member, "Ala")
    taken = cup.add("Ola", "ALA")
    assert "“ALA” is in this tournament already" in taken.text
    assert "Ola\nALA</textarea>" in taken.text
    assert "is in the list twice" in cup.add("Ola", "Ola", checked="Ola").text
    assert names_in(cup) == ["Ala"]


def test_only_a_swiss_takes_a_late_name(swiss, member):
    swiss.play_round().start().add("Zosia")
    assert any("Zosia" in table for table in swiss.play_round().start().tables())
    assert PaperCup(member, FIVE).start().add("Zosia").status_code == 409


def test_a_typed_name_is_never_the_member_with_that_nick(member, other):
    cup = PaperCup(member, f"{other.nick} @SUM(A1)").start().play_out()
    assert set(names_in(cup)) == {other.nick, "@SUM(A1)"}
    assert not other.entries.exists()
    assert other.get_absolute_url() not in cup.page_for("Reader")


def test_a_pupil_a_blocker_and_nobody_are_refused_in_the_same_words(member, other):
    make_class(player("Teacher"), "Borsuk")
    Relationship.objects.create(owner=other, other=member, kind=Relationship.Kind.BLOCKS)
    cup = PaperCup(member)
    for nick in ("Borsuk", other.nick, "Nobody"):
        assert f"No member called {nick} can be entered" in cup.add(f"@{nick}").text


def test_a_named_member_has_a_trophy_only_by_consent(member, client):
    willing, unwilling = player("Ala"), player("Bartek")
    cup = PaperCup(member, "@Ala @Bartek Celina").start()
    assert notifications_of("Ala") == ["named"]
    cup.play_out()
    assert cup.url not in client.get(willing.get_absolute_url()).text
    cup.post("join/", willing)
    assert cup.url in client.get(willing.get_absolute_url()).text
    cup.post("disown/", unwilling)
    assert names_in(cup) == ["Ala", "Player 2", "Celina"]
    assert "Bartek" not in client.get(cup.url).text


def test_typed_names_keep_their_earned_divisions_in_the_next_season(member):
    cup = PaperCup(member, "Darek Celina Bartek Ala", format="league", division_size="2")
    cup.start().play_out()
    cup.id = organising.next_season(cup.id, member).pk
    cup.url = cup.stored.get_absolute_url()
    cup.post(f"entrants/{cup.entry('Ala').pk}/", name="Alicja")
    top = cup.start().stored.entries.filter(group=0)
    assert {entry.name for entry in top} == {"Celina", "Alicja"}


def test_the_timer_is_the_servers_and_each_round_resets_it(swiss, other):
    def shown():
        page = swiss.page_for("Reader", f"{swiss.url}projector/")
        assert 'name="timer"' not in page
        return re.search(r'data-(ends-at|left)="(\d+)"', page).groups()

    assert swiss.post("timer/", other, timer="start").status_code == 403
    for _ in range(2):
        swiss.post("timer/", timer="start", minutes=20)
        swiss.advance(minutes=2)
    assert shown()[0] == "ends-at"
    swiss.post("timer/", timer="pause")
    assert shown() == ("left", str(16 * 60_000))
    swiss.advance(hours=1).post("timer/", timer="start")
    assert swiss.stored.timer_ends_at == swiss.now + timedelta(minutes=16)
    swiss.play_round().start()
    assert shown() == ("left", str(20 * 60_000))


def test_each_table_gets_a_sheet_with_the_grid_and_its_start(member, client):
    cup = PaperCup(member, FIVE, size="39x32", start="cross").start()
    page = client.get(f"{cup.url}print/sheets/", headers={"Accept-Language": "pl"}).text
    assert page.count("game-sheet") == 2
    assert (page.count("<text"), page.count('r="0.2"/>')) == (39 + 32, 4)
    assert 'width="186.0mm"' in page
    blank = client.get(f"{cup.url}print/sheets/?blank").text
    assert (blank.count("game-sheet"), "Bartek" in blank) == (1, False)


def test_a_program_runs_one_through_the_api(member, client):
    club = make_club(member)
    headers = {"Authorization": f"Bearer {tokens.create(member, 'Desk', Scope.ORGANISE)}"}

    def post(address, **body):
        return client.post(f"/api/tournaments{address}", body, "application/json", headers=headers)

    address = "/" + post("", name="Cup", pace="paper", club=club.pk).json()["id"]
    post(f"{address}/entrants", names="Ala\n\n Bartek ")
    [pairing] = post(f"{address}/start").json()["pairings"]
    told = post(f"{address}/results", pairing=pairing["id"], result="0-1").json()
    assert (pairing["table"], told["state"], told["club"]) == (1, "finished", club.pk)
    assert [(row["nick"], row["profile"]) for row in told["standings"]] == [
        ("Bartek", False),
        ("Ala", False),
    ]
    assert Tournament.objects.get().time_control is None
