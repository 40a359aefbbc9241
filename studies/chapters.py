"""Adding, arranging and deleting a study's chapters."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID, uuid5

from django.db.models import Max, Sum
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import User
from accounts.text import is_blank
from games.models import Game
from kropki.sentences import printable
from kropki.sgf.digest import Digest, Reading
from runtime import page_slots
from studies import library, log, nodes, pupil_names
from studies.access import Access
from studies.limits import MAX_CHAPTERS, MAX_MEGABYTES
from studies.models import Chapter, Study
from studies.models.study import MAX_TITLE_LENGTH
from studies.refusals import StudyRefusal
from studies.replaying import content_of
from studies.rows import ROOT_KEY, Content


def clean_title(title: str) -> str:
    """It is empty if it has nothing visible."""
    title = printable(title).strip()[:MAX_TITLE_LENGTH]
    return "" if is_blank(title) else title


def check_room(study: Study, growth: int, chapters: int = 0) -> None:
    if chapters and study.chapters.count() + chapters > MAX_CHAPTERS:
        raise StudyRefusal("too-many-chapters")
    if growth > 0:
        size = study.chapters.aggregate(size=Sum("size"))["size"] or 0
        if size + growth > MAX_MEGABYTES * 2**20:
            raise StudyRefusal("study-full")


def store(study: Study, title: str, content: Content, **columns: object) -> Chapter:
    """Adds a chapter at the end of a study that is locked, or new."""
    check_room(study, content.size, chapters=1)
    order = (study.chapters.aggregate(last=Max("order"))["last"] or 0) + 1
    chapter = Chapter.objects.create(
        study=study,
        order=order,
        title=clean_title(title) or _("Chapter %(number)d") % {"number": order},
        heading=content.heading,
        result_line=content.result_line,
        node_count=len(content.nodes),
        size=content.size,
        **columns,
    )
    nodes.insert(chapter, content)
    return chapter


def add(study: Study, user: User, title: str, content: Content, key: UUID | None) -> Chapter:
    """`key` tells a repeat, which gets the chapter that was made the first time."""
    rate_limits.hit("study_saves", str(user.pk))
    return _add(study, user, title, content, key)


def add_game(study: Study, user: User, game: Game, key: UUID | None) -> Chapter:
    """Copies a finished game, or follows one that is running."""
    followed = None if game.ended_at else game
    if followed and game.colour_of(user.pk):
        raise StudyRefusal("own-game")
    if followed and not pupil_names.may_follow(game, study.classroom_id):
        raise StudyRefusal("pupil-game")
    rate_limits.hit("study_saves", str(user.pk))
    title = pupil_names.title_for(game, study.classroom_id)
    content = Content.of(pupil_names.tree_for(game, study.classroom_id))
    return _add(study, user, title, content, key, followed)


def add_records(
    study: Study, user: User, readings: Sequence[Reading], key: UUID | None
) -> list[Chapter]:
    """Adds a chapter for each game that could be read, or none if they would not all fit."""
    rate_limits.hit("study_saves", str(user.pk))
    digests = [each.game for each in readings if isinstance(each.game, Digest)]
    keys = [key and uuid5(key, f"{at} {each.fingerprint}") for at, each in enumerate(digests)]
    known = study.chapters.filter(creation_key__in=filter(None, keys)).count()
    check_room(study, 0, len(digests) - known)
    contents = [content_of(each.tree) for each in digests]
    check_room(study, 0 if known else sum(each.size for each in contents))
    added = []
    for digest, content, own_key in page_slots.with_rests(
        zip(digests, contents, keys, strict=True)
    ):
        names = " – ".join(name or "?" for name in digest.players) if any(digest.players) else ""
        added.append(_add(study, user, content.heading["facts"].get("GN", names), content, own_key))
    return added


def describe(chapter: Chapter, user: User, title: str, blue: str, red: str, place: int) -> None:
    """`place` is its place in the list, from 1."""
    with _editing(chapter.study_id, user) as study:
        if stored := study.chapters.filter(pk=chapter.pk).first():
            set_names(stored, title, blue, red)
            _move(stored, place)


def set_names(chapter: Chapter, title: str, blue: str, red: str) -> None:
    """Its study must have been locked before it was read."""
    facts = chapter.heading["facts"] | {"PB": clean_title(blue), "PW": clean_title(red)}
    chapter.set_heading(chapter.heading | {"facts": {name: it for name, it in facts.items() if it}})
    chapter.title = clean_title(title) or chapter.title
    chapter.save(update_fields=["title", "heading", "size"])


def delete(chapter: Chapter, user: User) -> None:
    with _editing(chapter.study_id, user) as study:
        if not study.chapters.exclude(pk=chapter.pk).exists():
            raise StudyRefusal("last-chapter")
        study.chapters.filter(pk=chapter.pk).delete()
        log.erase_chapter(study, chapter.pk)


def _move(chapter: Chapter, place: int) -> None:
    ordered = list(Chapter.objects.filter(study=chapter.study_id).only("order"))
    ordered.insert(place - 1, ordered.pop(ordered.index(chapter)))
    for order, each in enumerate(ordered, 1):
        each.order = order
    Chapter.objects.bulk_update(ordered, ["order"])


def _add(
    study: Study,
    user: User,
    title: str,
    content: Content,
    key: UUID | None,
    followed: Game | None = None,
) -> Chapter:
    with _editing(study.pk, user) as locked:
        if key and (earlier := locked.chapters.filter(creation_key=key).first()):
            return earlier
        seq = followed.seq if followed else 0
        chapter = store(locked, title, content, creation_key=key, game=followed, game_seq=seq)
        if followed:
            chapter.nodes.exclude(key=ROOT_KEY).update(is_played=True)
        return chapter


@contextmanager
def _editing(study_id: str, user: User) -> Iterator[Study]:
    with log.locked(study_id) as study:
        Access(study).check_editor(user)
        yield study
        log.revise(study, search_key=library.key_of(study), **log.touched())
