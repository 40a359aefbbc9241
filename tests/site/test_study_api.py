from studies.models import Chapter
from tests.support.api import ApiClient
from tests.support.studies import Board

SGF = "application/x-go-sgf"


def test_a_study_and_its_chapter_are_read(member, other):
    board = Board.new(member, ";B[aa]C[Żółw];W[bb]", "private")
    board.do("exercise", node="1")
    board.admit(other, "watcher")
    program = ApiClient(other, "read")
    [summary] = program.read("/me/studies")["studies"]
    assert (summary["owner"], summary["url"]) == ("Żaneta", f"http://testserver{board.url}")
    [entry] = program.read(f"/studies/{board.id}")["chapters"]
    assert (entry["steps"], entry["exercise"], entry["live"]) == (2, True, False)
    chapter = program.read(f"/studies/{board.id}/chapters/{entry['id']}")
    assert chapter["sgf"].endswith(";B[aa]C[Żółw];W[bb])\n")


def test_a_file_s_games_are_added_once_and_each_is_accounted_for(member):
    board, program = Board.new(member), ApiClient(member)
    address, headers = f"/api/studies/{board.id}/chapters", {"Idempotency-Key": "one"}
    file = "(;GM[1])(;GM[40]SZ[9]RU[russian]GN[Żółw];B[aa])".encode("cp1250")
    first, again = (
        program.post(f"{address}?encoding=cp1250", file, SGF, headers=headers).json()
        for _ in range(2)
    )
    broken, added = first["games"]
    assert (first, broken["chapter"], len(broken["notes"])) == (again, None, 1)
    assert Chapter.objects.exclude(pk=board.id).get().pk == added["chapter"]
    assert Chapter.objects.get(pk=added["chapter"]).title == "Żółw"
    assert program.post(address, b"(;GM[1])", SGF).json()["reason"] == "bad-fields"


def test_a_watcher_adds_nothing(member, other):
    board = Board.new(member)
    board.admit(other, "watcher")
    answer = ApiClient(other).send(f"/studies/{board.id}/chapters", text="(;GM[40]SZ[9])")
    assert (answer.json()["reason"], Chapter.objects.count()) == ("not-an-editor", 1)
