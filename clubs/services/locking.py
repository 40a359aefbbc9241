from django.http import Http404

from accounts.models import Club, User
from clubs.refusals import ClubRefusal


def lock(club_id: str) -> Club:
    if club := Club.objects.open().select_for_update(no_key=True).filter(pk=club_id).first():
        return club
    raise Http404


def lock_as_leader(club_id: str, leader: User) -> Club:
    """Checks again, since another leader may just have removed this one."""
    check_leader(leader, club := lock(club_id))
    return club


def check_leader(user: User, club: Club) -> None:
    if not club.is_led_by(user.pk):
        raise ClubRefusal("not-teacher" if club.is_class else "not-leader")
