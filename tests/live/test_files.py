"""Large uploads and downloads, through the real server."""

import gzip
from concurrent.futures import ThreadPoolExecutor

from kropki.sgf.record import read
from tests.support.clients import play

POINTS = [x + y for x in "abcdefghijklmnopqrst" for y in "acegikmoqs"]
MOVES = "".join(f";{'BW'[number % 2]}[{point}]" for number, point in enumerate(POINTS))


def test_play_goes_on_during_a_large_import_and_the_export_streams_it_all(people, table):
    games = "".join(f"(;GM[40]SZ[20]PB[{number}]{MOVES})" for number in range(60))
    _, blue, red = table()
    with ThreadPoolExecutor(1) as thread:
        upload = thread.submit(people.blue.post, "/games/import/", {"file": ("many.sgf", games)})
        play(blue, red, [x + y for x in "ac" for y in "aceg"])
        assert not upload.done(), "the moves had to wait for the import"
        assert "Imported: 60." in upload.result().text

    headers = {"Accept-Encoding": "gzip"}
    with people.blue.http.stream("GET", "/games.sgf?source=imported", headers=headers) as response:
        assert "content-length" not in response.headers
        compressed = b"".join(response.iter_raw())
    names = [record.players.blue for record in read(gzip.decompress(compressed))]
    assert sorted(map(int, names)) == list(range(60))
    assert compressed.count(b"\x1f\x8b\x08") == 1
