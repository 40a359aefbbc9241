"""Which studies are a club's, and what becomes of them as its members come and go."""

from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import Club, User
from realtime.rooms import changed
from studies import log
from studies.limits import MAX_CLUB_STUDIES
from studies.models import Member, Study
from studies.refusals import StudyRefusal


def check_may_add(club: Club, user: User) -> None:
    """Call it in the transaction that adds a study."""
    # Locked, so that neither the limit nor the club's deletion can be raced.
    list(Club.objects.select_for_update(no_key=True).filter(pk=club.pk))
    if not club.is_led_by(user.pk):
        raise StudyRefusal("not-a-leader")
    if user.is_muted:
        raise StudyRefusal("cannot-share")
    if Study.objects.of_club(club).count() >= MAX_CLUB_STUDIES:
        raise StudyRefusal("club-full")


@transaction.atomic
def put_in(study: Study, owner: User, club: Club) -> None:
    """For an ordinary club. A class gets a copy, which has no owner, members or chat."""
    check_may_add(club, owner)
    with log.locked(study.pk) as locked:
        log.forget(locked, locked.seq)
        log.revise(locked, club=club, **log.touched())


def take_out(study: Study, user: User) -> None:
    """Leaves it to its owner and its own members."""
    with log.locked(study.pk) as locked:
        if locked.club and locked.owner_id:
            if not (user.pk == locked.owner_id or locked.club.is_led_by(user.pk)):
                raise StudyRefusal("not-a-leader")
            log.revise(locked, club=None, presenter=locked.owner_id)


def on_membership_changed(club: Club, user: User, **signal: object) -> None:
    studies = Study.objects.filter(club=club)
    _revise(studies)
    if not club.is_led_by(user.pk):
        studies.filter(presenter=user).update(presenter=F("owner"))
    if not club.has_member(user.pk):
        Member.objects.filter(study__in=studies.filter(owner=None), user=user).delete()
        # Or else someone who was removed could go on writing to the club.
        studies.filter(owner=user).update(club=None, presenter=user)


def on_club_saved(instance: Club, **signal: object) -> None:
    """It may have been closed."""
    _revise(Study.objects.filter(club=instance))


def on_club_deleted(instance: Club, **signal: object) -> None:
    studies = Study.objects.filter(club=instance)
    _revise(studies)
    studies.filter(owner=None).delete()
    studies.update(presenter=F("owner"))


def _revise(studies: QuerySet[Study]) -> None:
    """Has their open pages' rights checked again."""
    if study_ids := list(studies.values_list("pk", flat=True)):
        studies.update(revision=F("revision") + 1)
        changed(*map(log.room_of, study_ids))
