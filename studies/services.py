"""Making, copying, describing and deleting studies."""

from copy import copy as shallow_copy
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import Club, User
from accounts.pupils import NotForPupils
from games.history.trees import tree_of
from games.models import Game
from runtime import ids
from studies import chapters, club_studies, library, log, nodes, notifications, pupil_names
from studies.access import Access
from studies.limits import MAX_STUDIES
from studies.models import Chapter, Member, Role, Study, Visibility
from studies.refusals import StudyRefusal
from studies.rows import Content

_UNCLAIMED_FOR = timedelta(days=30)


@transaction.atomic
def create(
    maker: User,
    title: str,
    content: Content,
    chapter_title: str = "",
    *,
    club: Club | None = None,
    is_private: bool = False,
) -> Study:
    study = _new_study(maker, title, club, is_private=is_private)
    chapters.store(study, chapter_title, content, id=study.pk)
    return study


@transaction.atomic
def create_for_game(maker: User, game: Game) -> Study:
    """A commentator's study, whose one chapter follows the game. A teacher's is their class's."""
    classroom = classroom_to_commentate(game, maker)
    title = pupil_names.title_for(game, classroom.pk if classroom else None)
    study = _new_study(maker, title, classroom, is_private=bool(game.has_pupil))
    chapters.add_game(study, maker, game, None)
    return study


def classroom_to_commentate(game: Game, user: User) -> Club | None:
    if not game.has_pupil:
        return None
    return Club.objects.led_by(user.pk).filter(pk__in=pupil_names.classrooms_in(game)).first()


@transaction.atomic
def copy(source: Study, maker: User, club: Club | None = None) -> Study:
    """Copies the chapters that the user may open. One that follows a game goes on if it may."""
    with log.locked(source.pk) as locked:
        if not (originals := Access(locked).chapters_for(maker.pk)):
            raise StudyRefusal("own-game")
        study = _new_study(
            maker,
            locked.title,
            club,
            is_private=locked.visibility == Visibility.PRIVATE,
            description=locked.description,
            is_barred=locked.is_barred,
        )
        for original in locked.chapters.filter(pk__in=[each.pk for each in originals]):
            _copy_chapter(original, study)
        if locked.classroom_id and locked.classroom_id != study.classroom_id:
            pupil_names.erase(study, locked.classroom_id)
    return study


def classroom_to_go_over(game: Game, user: User | None) -> str | None:
    """The id of the class to which the user and all who played a pupil's game belong."""
    if not (user and (classroom_id := game.classroom())):
        return None
    return classroom_id if Club.objects.of(user.pk).filter(pk=classroom_id).exists() else None


def go_over(game: Game, user: User | None, address: str) -> Study:
    """The one study in which a finished game's players and spectators meet."""
    if not game.ended_at:
        raise StudyRefusal("not-finished")
    classroom_id = classroom_to_go_over(game, user)
    if game.has_pupil and not classroom_id:
        raise StudyRefusal("pupil-game")
    study = Study.objects.filter(game=game).first() or _create_shared(game, classroom_id, address)
    if user and (colour := game.colour_of(user.pk)):
        with log.locked(study.pk) as locked:
            if locked.members.get_or_create(user=user, defaults={"role": Role.EDITOR})[1]:
                log.revise(locked, presenter=locked.presenter_id or user)
                notifications.tell_opponent(locked, user, game.sides.of(colour.opponent).user)
    return study


def present(study: Study, editor: User) -> None:
    """Gives an editor the board, so that whoever opens the study's address follows them."""
    with log.locked(study.pk) as locked:
        Access(locked).check_editor(editor)
        log.revise(locked, presenter=editor, presenting_since=timezone.now())


def describe(study: Study, title: str, description: str, visibility: str = "") -> None:
    with log.locked(study.pk) as locked:
        owner, visibility = locked.owner, visibility or locked.visibility
        if owner and owner.is_pupil and visibility != Visibility.PRIVATE:
            raise NotForPupils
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
    """Deletes the studies of games to which no player belongs, once they have been idle a month.

    Nobody can leave a class's, so those go whoever has joined them.
    """
    has_members = Exists(Member.objects.filter(study=OuterRef("pk")))
    idle = Study.objects.filter(owner=None, saved_at__lt=timezone.now() - _UNCLAIMED_FOR)
    of_class_game = Q(club__isnull=False, game__isnull=False)
    for study in idle.filter(Q(~has_members, club=None) | of_class_game).only("pk"):
        delete(study)


def _new_study(
    maker: User, title: str, club: Club | None, *, is_private: bool, **columns: object
) -> Study:
    rate_limits.hit("study_saves", str(maker.pk))
    if club:
        club_studies.check_may_add(club, maker)
    owner = None if club and club.is_class else maker
    if owner and owner.studies.count() >= MAX_STUDIES:
        raise StudyRefusal("too-many-studies")
    return Study.objects.create(
        owner=owner,
        club=club,
        presenter=maker,
        title=chapters.clean_title(title) or _("Study"),
        visibility=Visibility.PRIVATE if is_private or club or maker.is_pupil else Visibility.LINK,
        **columns,
    )


def _copy_chapter(original: Chapter, study: Study) -> None:
    chapter = shallow_copy(original)
    chapter.pk = study.pk if original.pk == original.study_id else ids.new_id()
    chapter.study, chapter.creation_key = study, None
    if original.game and not pupil_names.may_follow(original.game, study.classroom_id):
        chapter.game, chapter.game_seq = None, 0
    chapter.save(force_insert=True)
    nodes.copy(original, chapter)


def _create_shared(game: Game, classroom_id: str | None, address: str) -> Study:
    rate_limits.hit("study_saves", address)
    content = Content.of(tree_of(game))
    try:
        with transaction.atomic():
            study = Study.objects.create(
                game=game,
                club_id=classroom_id,
                title=chapters.clean_title(game.title),
                visibility=Visibility.PRIVATE if classroom_id else Visibility.LINK,
            )
            chapters.store(study, game.title, content, id=study.pk)
            return study
    except IntegrityError:
        # Both players pressed at once.
        return Study.objects.get(game=game)
