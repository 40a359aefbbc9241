import codecs
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kropki.sgf.digest import read_upload
from kropki.sgf.errors import BadRecord
from kropki.sgf.record import MAX_FILE_BYTES, Record, read
from kropki.sgf.verdict import verdict_on
from kropki.sgf.writer import write

TERRITORY = (
    "Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,ScoreTerr=0,"
    "InstantWin=0"
)
MOVES = ";B[cb];W[cc];B[bc];W[gg];B[dc];W[gh];B[cd.cbdccdbccb]"
CLEAN = f"(;FF[4]GM[40]CA[UTF-8]SZ[9]RU[{TERRITORY}]\nPB[Paweł Śliwa]PW[Gąska]RE[B+R]\n{MOVES})\n"


def only(source):
    [result] = read(source)
    return result


def verdict(source):
    record = only(source)
    assert isinstance(record, Record), record
    return verdict_on(record)


def game(root="", moves=""):
    return f"(;GM[40]SZ[9]{root}{moves})"


def test_a_clean_record():
    assert verdict(CLEAN.encode()) == {
        "players": {"blue": "Paweł Śliwa", "red": "Gąska"},
        "variant": "territory",
        "moves": 7,
        "captured": {"blue": 1, "red": 0},
        "free": 74,
        "margin": 1,
        "recorded": "B+R",
        "assumed": [],
    }


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"), id="UTF-16, big-endian"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(CLEAN.replace("UTF-8", "windows-1250").encode("cp1250"), id="CP1250"),
        pytest.param(CLEAN.replace("UTF-8", "ISO-8859-2").encode("iso8859-2"), id="ISO-8859-2"),
        pytest.param(CLEAN.replace("UTF-8", "CP1250").encode(), id="converted, with the old CA"),
        pytest.param(CLEAN.replace("UTF-8", "CP1251"), id="pasted, with the old CA"),
        pytest.param(f"Look (;-) at this:\n{CLEAN}\n-- \nBye :)", id="inside a letter"),
        pytest.param(f"{CLEAN}What about ;B[cc];W[dd]? I lost again :(", id="talk after it"),
        pytest.param(CLEAN.replace("]", "] \t").replace("(;", "( ; "), id="spaces"),
        pytest.param(CLEAN.replace("dccd", "dc\r\ncd").replace("[gg", "[g\ng"), id="wrapped move"),
        pytest.param(CLEAN.replace("MustSurr", "Must\nSurr"), id="wrapped flag"),
        pytest.param(CLEAN.replace("Paweł ", "Paweł\n").replace("PW", "P\nW"), id="wrapped name"),
        pytest.param(CLEAN.replace("RE[", r"C[a \] (;B[aa\]) \\]XY[1][2]RE["), id="escapes"),
        pytest.param(CLEAN.replace(MOVES, MOVES.replace(";", "(;") + ")" * 7), id="nested moves"),
        pytest.param(CLEAN.replace(MOVES, f"({MOVES})(;B[aa])"), id="a variation"),
        pytest.param(CLEAN.replace(MOVES, f"{MOVES};W[];W[resign]"), id="not moves"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_game(saved):
    assert verdict(saved) == verdict(CLEAN)


@pytest.mark.parametrize(
    ("root", "moves", "variant", "guessed"),
    [
        ("RU[russian]", "", "no-territory", False),
        ("RU[Особый]", "", "no-territory", False),
        ("RU[dotsCaptureEmptyBase0sui1]", "", "no-territory", False),
        ("RU[MustSurr=1,MinArea=1]", "", "old-standard", False),
        ("AP[www.szkrab.net.pl:0.0.1]", "", "territory", False),
        ("", MOVES, "territory", True),
        ("", MOVES.replace(".cbdccdbccb", ""), "no-territory", True),
        ("", ";B[aa]", "territory", True),
    ],
)
def test_the_rule_set(root, moves, variant, guessed):
    found = verdict(game(root, moves))
    assert (found["variant"], bool(found["assumed"])) == (variant, guessed)


def test_automatic_rules_ignore_written_rings():
    found = verdict(game("RU[russian]", MOVES.replace("cbdccdbccb", "zzzy?")))
    assert found["captured"] == {"blue": 1, "red": 0}


def test_moves_after_an_instant_win_are_replayed():
    record = only(CLEAN.replace("InstantWin=0", "InstantWin=1").replace(MOVES, f"{MOVES};W[aa]"))
    assert (len(record.moves), record.instant_win) == (8, 1)


def test_set_up_dots_may_be_a_rectangle_or_stand_in_a_node_of_their_own():
    assert verdict(game("AB[aa:bc]", ";AW[ii]AE[aa];B[ee]"))["free"] == 81 - 7


def test_the_far_corner_of_a_board_that_is_not_square():
    assert only("(;GM[40]SZ[39:32];B[MF];W[tt])").moves[0].dot == (38, 31)


def test_a_long_game_nested_move_by_move():
    letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    moves = "".join(f"(;B[{x}{y}]" for y in letters for x in letters)
    assert verdict(f"(;GM[40]SZ[52]RU[{TERRITORY}]{moves}{')' * 52 * 52})")["free"] == 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "This is not an SGF record"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe\x00", "This is not an SGF record"),
        (CLEAN[:-2], "Line 3, character 54: The record is incomplete"),
        (CLEAN[:-8], "Line 3, character 39: The record is incomplete"),
        ("(;GM[1]SZ[19];B[aa])", "another game: GM[1]"),
        ("(;GM[40];B[aa])", "SZ[] does not give a board of 5 to 52"),
        ("(;GM[40]SZ[53])", "SZ[53]"),
        (CLEAN.replace("AddTurn=0", "AddTurn=1"), "The rule flag AddTurn=1"),
        (CLEAN.replace("Stop=0", "Stop=1"), "The rule flag Stop=1"),
        (CLEAN.replace("Pass=0", "Magic=0"), "The rule flag Magic=0"),
        (CLEAN.replace("InstantWin=0", "InstantWin=x"), "The rule flag InstantWin=x"),
        (game("RU[dotsCaptureEmptyBase1]"), "dotsCaptureEmptyBase1"),
        (game("\nC[see [1] below]"), 'Line 2, character 11: "below])" is not SGF'),
        (game("AB[aa]AW[aa]"), "both colours on one point"),
        (game("AB[zz]"), "A set-up dot is wrong"),
        (game("AB[a]"), "AB[a] does not name points"),
        (game("", ";B[aa]\n;AB[zz]"), "Line 2, character 1: A set-up dot is wrong"),
        (game("", ";B[aa]);W[bb]"), "after the game's last parenthesis"),
        (game("", ";C[(see [1]) there];W[bb]"), "after the game's last parenthesis"),
        (game("", ";B[aa]\n;W[aa]"), "Line 2, character 1: Move 2, W[aa], is illegal"),
        pytest.param(game("", ";" * 20_000), "at most 20000 nodes", id="nodes"),
        pytest.param(game("", "(" * 1_000_000), "at most 20000 nodes", id="parentheses"),
        pytest.param(game("C" + "[]" * 300_000), "200000 values", id="values"),
        pytest.param("(;GM[" * 100_000, "character 5: The record is incomplete", id="never closed"),
        pytest.param(b" " * (MAX_FILE_BYTES + 1), "at most 5 MB", id="bytes"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(source, message):
    error = only(source)
    assert isinstance(error, BadRecord)
    assert message in str(error)


@pytest.mark.parametrize("bad", [CLEAN[:-2], game("C[a]b]"), "(;GM[1])", game("", ";B[zz]")])
def test_a_bad_game_does_not_spoil_its_neighbours(bad):
    assert [type(each) for each in read(CLEAN + bad + CLEAN)] == [Record, BadRecord, Record]


def test_wherever_a_file_is_cut_the_game_before_it_is_whole():
    data = CLEAN.encode()
    for length in range(1, len(data) - 1):
        first, second = read(data + data[:length], "utf-8")
        assert verdict_on(first) == verdict(CLEAN)
        assert "incomplete" in str(second)


@pytest.mark.parametrize("following", [CLEAN, CLEAN.replace("(;FF", "(;EV[x]BR[1]FF")])
@pytest.mark.parametrize("between", ["", "\n"])
def test_wherever_a_game_is_cut_the_game_after_it_is_whole(following, between):
    for length in range(len("(;FF["), len(CLEAN) - 1):
        first, second = read(CLEAN[:length] + between + following)
        assert isinstance(first, BadRecord)
        assert verdict_on(second) == verdict(CLEAN)


def test_too_many_games_are_refused_before_any_is_replayed():
    one = game("RU[russian]")
    assert [type(record) for record in read(one * 1000)] == [Record] * 1000
    assert "At most 1000 games" in str(only(one * 1001))
    [reading] = read_upload([("a.sgf", one * 600), ("b.sgf", one * 401), ("c.sgf", one)])
    assert (reading.file, "At most 1000 games" in str(reading.game)) == ("b.sgf", True)


def test_a_comment_that_quotes_the_start_of_a_record_outlives_export():
    quote = "it begins (;FF[4"
    tree = only(CLEAN).tree
    tree.amend(1, comment=quote)
    assert only(write(tree)).tree.steps[1].comment == quote


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(re.findall(r"\w+|\W", CLEAN + "AB:AE\\resign")), max_size=30))
def test_any_text_gives_a_game_or_a_refusal(pieces):
    results = list(read(f"(;GM[40]SZ[9]{''.join(pieces)})"))
    assert results
    assert all(isinstance(result, Record | BadRecord) for result in results)
