"""An organiser's changes to pairings. `formats/test_by_hand.py` has what they do to a format."""

from games.models import Game
from tests.support.tournaments import Cup, PaperCup, notifications_of


def test_a_held_round_is_changed_before_any_game_begins(member):
    cup = Cup(member, 4, format="swiss")
    for _ in range(2):
        cup.manage("options", checks_pairings="on")
    assert cup.log() == ["created", "options"]
    assert cup.post("start/").url == f"{cup.url}pairings/"
    cup.pair("P2", "P1")
    assert (cup.advance(minutes=9).tables()[0], Game.objects.count()) == ("P2 – P1", 0)
    assert notifications_of("P3") == ["paired"]
    cup.post("start/")
    assert Game.objects.count() == 2
    cup.play_round().advance().advance(minutes=1)
    assert (cup.stored.round, Game.objects.count()) == (2, 2)
    cup.advance(minutes=10)
    assert Game.objects.count() == 4


def test_a_live_game_is_replaced_until_its_first_dot(member):
    cup = Cup(member, 6, format="swiss").start()
    begun, first = cup.pairing_of("P3"), cup.pairing_of("P1")
    cup.table(begun).play("aa")
    assert cup.pair("P1", "P3").status_code == 409
    cup.pair("P1", "P2")
    assert Game.objects.get(pk=first.game_id).ending == "aborted"
    assert [each.table for each in cup.advance().undecided() if each.game_id] == [3, 1, 2]
    assert set(cup.points().values()) == {0}


def test_new_opponents_by_appointment_do_not_inherit_a_time_or_a_chat(member):
    cup = Cup(member, 4, format="swiss", pace="appointment").start()
    agreed = cup.agree("P1", hours=8)
    cup.pair("P1", "P2")
    pairing = cup.pairing_of("P1")
    assert (pairing.room != agreed.room, pairing.proposed_time) == (True, None)
    assert "arrange" in notifications_of("P2")


def test_a_late_entrant_meets_the_bye_and_a_rematch_is_pointed_out(member):
    cup = PaperCup(member, "Ala Bartek Celina", format="swiss").start()
    cup.add("Darek")
    cup.pair("Celina", "Darek")
    assert cup.tables() == ["Ala – Bartek", "Celina – Darek"]
    assert cup.play_round().pair("Ala", "Celina").status_code == 409
    answer = cup.start().pair("Ala", "Bartek")
    assert "have met before" in answer.client.get(answer.url).text


def test_a_bracket_made_by_hand_outlasts_a_correction_that_changes_no_winner(member):
    cup = PaperCup(member, "A1 B2 C3 D4 E5 F6 G7 H8", format="knockout").start()
    first = cup.undecided()[0]
    cup.play_round().start().pair("A1", "B2")
    cup.set_result(first, "+/-")
    assert cup.tables() == ["A1 – B2", "D4 – C3"]
    cup.set_result(first, "0-1")
    assert {name for table in cup.tables() for name in table.split(" – ")} == {
        "H8",
        "B2",
        "C3",
        "D4",
    }


def test_an_arena_pairs_the_two_and_frees_their_opponents(member):
    cup = Cup(member, 4, format="arena").start().advance("P1 P2 P3 P4")
    cup.pair("P1", "P4")
    cup.advance("P1 P2 P3 P4")
    assert [{*map(str, each.entries)} for each in cup.undecided()] == [{"P1", "P4"}, {"P2", "P3"}]
    assert all(each.game_id for each in cup.undecided())
    assert set(cup.points().values()) == {0}


def test_only_an_organiser_pairs_and_only_two_who_are_in(member, other):
    cup = Cup(member, 4, format="swiss")
    assert cup.pair("P1", "P2").status_code == 409
    cup.start().withdraw("P4")
    assert [cup.pair("P1", each).status_code for each in ("P1", "P4")] == [400, 409]
    assert cup.post("pairings/", other, blue=cup.entry("P1").pk).status_code == 403
    assert "paired" not in cup.log()
