"""A sample study in the library, with chapters, an exercise, members and a chat."""

from games.models import Game
from kropki.sgf.record import Record, read
from kropki_site.demo.cast import Cast
from runtime import ids
from studies import chapters, log, members, services
from studies.editing.operations import SetExercise
from studies.editing.service import apply_all
from studies.models import Role, Visibility
from studies.rows import ROOT_KEY, Content

_TITLE = "Demo lesson: first captures"
_DESCRIPTION = "A sample study, made by “kropki demo”. Its second chapter is an exercise."
_RING = (
    ";B[ed];W[ee];B[de];W[gg];B[fe]C[Red's dot has one way out.]TR[ee]"
    "(;W[gf];B[ef]C[The ring is closed.])(;W[ef]C[This saves it for now.])"
)
_EXERCISE = (
    "AB[dc][ec][cd][fd][de]AW[dd][ed][ff][fg][gf]PL[B]C[Capture two dots.]"
    "(;B[ee]C[Both are inside the ring.])(;B[ef];W[ee]C[Red gets out.])"
)


def publish(cast: Cast, game: Game) -> None:
    host, (teacher, _, pupil, *_) = cast.host, cast.players
    study = services.create(host, _TITLE, _content_of(_RING), "Closing a ring")
    exercise = chapters.add(study, host, "Two at once", _content_of(_EXERCISE), None)
    begin = SetExercise(type="exercise", id=ids.new_id(), chapter=exercise.pk, node=ROOT_KEY)
    apply_all(study, host, [begin])
    chapters.add_game(study, host, game, None)
    services.describe(study, _TITLE, _DESCRIPTION, Visibility.LISTED)
    members.set_role(study, host, teacher, Role.EDITOR)
    members.set_role(study, host, pupil, Role.WATCHER)
    cast.say(pupil, "A sample question: could Red have got out?", log.room_of(study.pk))


def _content_of(nodes: str) -> Content:
    [record] = read(f"(;GM[40]SZ[9]RU[russian]{nodes})")
    assert isinstance(record, Record), "the samples are well formed"
    return Content.of(record.tree)
