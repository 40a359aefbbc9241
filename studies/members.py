"""Who belongs to a study. Its owner decides, and anyone may leave."""

from accounts import rate_limits
from accounts.models import Privacy, Relationship, User
from studies import log, notifications
from studies.limits import MAX_MEMBERS
from studies.models import Member, Role, Study, Visibility
from studies.refusals import StudyRefusal


def set_role(study: Study, owner: User, user: User, role: str) -> None:
    """Adds a member, or changes what they may do."""
    with log.locked(study.pk) as locked:
        if not locked.members.filter(user=user).update(role=role):
            _check_may_add(locked, owner, user)
            Member.objects.create(study=locked, user=user, role=role)
            notifications.tell_member(locked, owner, user)
            if locked.visibility == Visibility.PRIVATE:
                log.forget(locked, locked.seq)
        log.revise(locked, **({} if role == Role.EDITOR else _without_board(locked, user)))


def remove(study: Study, user: User) -> None:
    with log.locked(study.pk) as locked:
        if locked.members.filter(user=user).delete()[0]:
            log.revise(locked, **_without_board(locked, user))


def _without_board(study: Study, user: User) -> dict[str, object]:
    """Otherwise someone who has just lost the right to edit would keep it as the presenter."""
    return {"presenter": study.owner_id} if study.presenter_id == user.pk else {}


def _check_may_add(study: Study, owner: User, user: User) -> None:
    """The study's title reaches them as a message would, so it needs the leave to invite them."""
    is_blocked = Relationship.objects.has_block_between(owner, user)
    is_welcome = Privacy.of(user.pk).lets_invite(owner) and not owner.is_muted
    has_pupil = user.is_pupil or owner.is_pupil
    if user == owner or user.is_banned or has_pupil or is_blocked or not is_welcome:
        raise StudyRefusal("cannot-add")
    if study.members.count() >= MAX_MEMBERS:
        raise StudyRefusal("too-many-members")
    rate_limits.hit("invitations", str(owner.pk))
