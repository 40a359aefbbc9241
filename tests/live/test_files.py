"""Large uploads and downloads, through the real server."""

import gzip
from concurrent.futures import ThreadPoolExecutor

from kropki.sgf.record import read
from tests.support.clients import play
from tests.support.waiting import eventually

POINTS = [x + y for x in "abcdefghijklmnopqrst" for y in "acegikmoqs"]
MOVES = "".join(f";{'BW'[number % 2]}[{point}]" for number, point in enumerate(POINTS))


def test_play_goes_on_during_a_large_import_and_the_export_streams_it_all(server, people, table):
    games = "".join(f"(;GM[40]SZ[20]PB[{number}]{MOVES})" for number in range(60))
    _, blue, red = table()
    # This starts the child that reads files, so that the import can be made to last.
    assert people.red.post("/games/import/", text="(;GM[40]SZ[9];B[aa])").is_redirect
    with ThreadPoolExecutor(1) as thread:
        with server.frozen_children():
            upload = thread.submit(
                people.blue.post, "/games/import/", {"file": ("many.sgf", games)}
            )
            eventually(lambda: server.metric('kropki_requests{kind="imports"}') == 1)
            play(blue, red, ["aa", "ac", "ae", "ag"])
            assert not upload.done()
        play(blue, red, ["ca", "cc", "ce", "cg"])
        assert "Imported: 60." in upload.result().text

    headers = {"Accept-Encoding": "gzip"}
    with people.blue.http.stream("GET", "/games.sgf?source=imported", headers=headers) as response:
        assert "content-length" not in response.headers
        compressed = b"".join(response.iter_raw())
    names = [record.players.blue for record in read(gzip.decompress(compressed))]
    assert sorted(map(int, names)) == list(range(60))
    assert compressed.count(b"\x1f\x8b\x08") == 1
