import pytest

from kropki.sgf import record
from kropki.sgf.encoding import UnknownEncoding, codec_name
from kropki.sgf.record import read, read_file
from tests.sgf.corpus import shares_right


def game(name, declaration="", moves=""):
    return f"(;GM[40]{declaration}SZ[9]RU[russian]PB[{name}]{moves})"


def name_and_notes(data, encoding=None):
    [found] = read(data, encoding)
    return found.players.blue, [str(note) for note in found.assumed]


def test_the_share_of_files_that_is_read_right():
    shares = shares_right(rounds=60)
    assert shares["Unicode"] == shares["Named by CA"] == 1
    assert shares["CP1250, guessed"] > 0.95
    assert shares["CP1251, guessed"] > 0.8
    assert shares["ISO-8859-2, guessed"] > 0.6


@pytest.mark.parametrize("declaration", ["", "CA[UTF-8]", "CA[unicode_escape]", "CA[nonsense]"])
@pytest.mark.parametrize(
    ("encoding", "name"), [("CP1250", "Paweł Śliwa"), ("ISO-8859-2", "Gąska"), ("CP1251", "Иван")]
)
def test_a_guess_is_reported_with_how_to_correct_it(encoding, name, declaration):
    letter = b"Content-Type: text/plain; charset=koi8-r\n" + b"Here is our game.\n" * 10
    found, [note] = name_and_notes(letter + game(name, declaration).encode(encoding))
    assert found == name
    assert note.startswith(f"The encoding was assumed to be {encoding}. ")
    assert "--encoding" in note


@pytest.mark.parametrize("declaration", ["", "CA[UTF-8]", "CA[CP1251]"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_no_guess_whatever_ca_says(encoding, declaration):
    for name in ("Anna", "Żółć", "ŻÓŁĆ", "Ян №1", "xXx_Жук_xXx 😀"):
        assert name_and_notes(game(name, declaration).encode(encoding)) == (name, [])


def test_ca_may_name_an_encoding_that_is_never_guessed():
    assert name_and_notes(game("Иван", "CA[KOI8-R]").encode("koi8-r")) == ("Иван", [])


@pytest.mark.parametrize(
    "first", [game("Иван", "CA[CP1251]").encode("cp1251"), game("Ян").encode()]
)
def test_games_that_were_joined_in_unlike_encodings_are_reported_as_a_guess(first):
    records = list(read(first + game("Łoś", "CA[CP1250]").encode("cp1250")))
    misread = [each for each in records if each.players.blue not in ("Иван", "Ян", "Łoś")]
    assert [len(each.assumed) for each in misread] == [1]


def test_a_file_that_fits_no_candidate_asks_for_the_encoding():
    [error] = read(game("Ѓ", "CA[CP1250]").encode("cp1251"))
    assert "--encoding" in str(error)


def test_a_stray_byte_refuses_only_the_game_that_holds_it():
    data = game("Ян").encode() + "-- Łoś\n".encode("cp1250") + game("Łoś").encode("cp1250")
    good, bad = read(data, "utf-8")
    assert (good.players.blue, "not UTF-8 text" in str(bad)) == ("Ян", True)


def test_a_named_encoding_overrules_ca_and_is_no_guess():
    assert name_and_notes(game("Ян", "CA[CP1250]").encode("cp1251"), "cp1251") == ("Ян", [])


def test_a_named_encoding_that_does_not_fit_is_refused_with_the_place():
    [error] = read(game("Łoś").encode("cp1250"), "utf-8")
    assert str(error).startswith("Line 1, character 28: This is not UTF-8 text.")


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-16-le"])
def test_a_named_encoding_holds_for_every_part_of_a_large_file(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(record, "MAX_FILE_BYTES", 101)
    (tmp_path / "all.sgf").write_bytes((game("Ян") * 9).encode(encoding))
    assert [each.players.blue for each in read_file(tmp_path / "all.sgf", encoding)] == ["Ян"] * 9


@pytest.mark.parametrize("name", ["klingon", "base64", "unicode_escape", "a\0b", "żółć"])
def test_only_character_sets_can_be_named(name):
    with pytest.raises(UnknownEncoding, match="There is no encoding called"):
        codec_name(name)
