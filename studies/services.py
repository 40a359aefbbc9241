"""Making, copying, describing and deleting studies."""

from copy import copy as shallow_copy
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import User
from games.history.trees import tree_of
from games.models import Game
from runtime import ids
from studies import chapters, library, log, nodes, notifications
from studies.access import Access
from studies.limits import MAX_STUDIES
from studies.models import Member, Role, Study, Visibility
from studies.refusals import StudyRefusal
from studies.rows import Content

_UNCLAIMED_FOR = timedelta(days=30)


@transaction.atomic
def create(owner: User, title: str, content: Content, chapter_title: str = "") -> Study:
    study = _new_study(owner, title)
    chapters.store(study, chapter_title, content, id=study.pk)
    return study


@transaction.atomic
def create_for_game(owner: User, game: Game) -> Study:
    """A commentator's study, whose one chapter follows the game."""
    study = _new_study(owner, game.title)
    chapters.add_game(study, owner, game, None)
    return study


@transaction.atomic
def copy(source: Study, owner: User) -> Study:
    """Copies the chapters that the user may open. One that follows a game goes on doing so."""
    with log.locked(source.pk) as locked:
        if not (originals := Access(locked).chapters_for(owner.pk)):
            raise StudyRefusal("own-game")
        is_private = locked.visibility == Visibility.PRIVATE
        study = _new_study(
            owner,
            locked.title,
            description=locked.description,
            is_barred=locked.is_barred,
            visibility=Visibility.PRIVATE if is_private else Visibility.LINK,
        )
        for original in locked.chapters.filter(pk__in=[each.pk for each in originals]):
            chapter = shallow_copy(original)
            chapter.pk = study.pk if original.pk == locked.pk else ids.new_id()
            chapter.study, chapter.creation_key = study, None
            chapter.save(force_insert=True)
            nodes.copy(original, chapter)
    return study


def go_over(game: Game, user: User | None, address: str) -> Study:
    """The one study in which a finished game's players and spectators meet."""
    if not game.ended_at:
        raise StudyRefusal("not-finished")
    study = Study.objects.filter(game=game).first() or _create_shared(game, address)
    if user and (colour := game.colour_of(user.pk)):
        with log.locked(study.pk) as locked:
            if locked.members.get_or_create(user=user, defaults={"role": Role.EDITOR})[1]:
                log.revise(locked, presenter=locked.presenter_id or user)
                notifications.tell_opponent(locked, user, game.sides.of(colour.opponent).user)
    return study


def describe(study: Study, title: str, description: str, visibility: str) -> None:
    with log.locked(study.pk) as locked:
        owner = locked.owner
        is_newly_listed = visibility == Visibility.LISTED != locked.visibility
        if is_newly_listed and (locked.is_barred or not owner or owner.is_muted):
            raise StudyRefusal("cannot-list")
        if visibility not in (locked.visibility, Visibility.PRIVATE):
            log.forget(locked, locked.seq)
        locked.title = chapters.clean_title(title) or locked.title
        locked.description = description
        log.revise(
            locked,
            title=locked.title,
            description=description,
            visibility=visibility,
            search_key=library.key_of(locked),
            **log.touched(),
        )


def set_barred(study: Study, *, is_barred: bool) -> None:
    """Staff take a study out of the library, or let its owner list it again."""
    with log.locked(study.pk) as locked:
        is_listed = locked.visibility == Visibility.LISTED
        visibility = Visibility.LINK if is_listed and is_barred else locked.visibility
        log.revise(locked, is_barred=is_barred, visibility=visibility)


def delete(study: Study) -> None:
    with log.locked(study.pk) as locked:
        locked.delete()


def delete_unclaimed_studies() -> None:
    """Deletes the studies of games to which no player belongs, once they have been idle a month."""
    has_members = Exists(Member.objects.filter(study=OuterRef("pk")))
    idle = Study.objects.filter(owner=None, saved_at__lt=timezone.now() - _UNCLAIMED_FOR)
    for study in idle.filter(~has_members).only("pk"):
        delete(study)


def _new_study(owner: User, title: str, **columns: object) -> Study:
    rate_limits.hit("study_saves", str(owner.pk))
    if owner.studies.count() >= MAX_STUDIES:
        raise StudyRefusal("too-many-studies")
    title = chapters.clean_title(title) or _("Study")
    return Study.objects.create(owner=owner, presenter=owner, title=title, **columns)


def _create_shared(game: Game, address: str) -> Study:
    rate_limits.hit("study_saves", address)
    content = Content.of(tree_of(game))
    try:
        with transaction.atomic():
            study = Study.objects.create(game=game, title=chapters.clean_title(game.title))
            chapters.store(study, game.title, content, id=study.pk)
            return study
    except IntegrityError:
        # Both players pressed at once.
        return Study.objects.get(game=game)
