"""Setting homework, and taking a pupil to it."""

from django.db import transaction
from django.http import Http404

from accounts import rate_limits
from accounts.models import Club, User
from clubs.homework import notifications
from clubs.homework.forms import HomeworkForm
from clubs.homework.limits import MAX_HOMEWORK
from clubs.homework.models import Homework
from clubs.homework.progress import reports_on
from clubs.homework.refusals import HomeworkRefusal


@transaction.atomic
def save(form: HomeworkForm, teacher: User) -> Homework:
    """The pupils are told of new homework, and of a new date."""
    rate_limits.hit("invitations", str(teacher.pk))
    # Locked, so that homework set at the same moment is counted in turn.
    club = Club.objects.select_for_update(no_key=True).get(pk=form.homework.club_id)
    if form.is_new and club.homework.count() >= MAX_HOMEWORK:
        raise HomeworkRefusal("too-much-homework", limit=MAX_HOMEWORK)
    if not (form.is_new or club.homework.filter(pk=form.homework.pk).exists()):
        raise Http404
    has_new_date = form.cleaned_data["due_on"] != form.homework.due_on
    homework = form.save()
    if has_new_date:
        notifications.tell_pupils(homework)
    return homework


def next_url(homework: Homework, pupil: User) -> str:
    """Where the pupil goes on with it. For the computer, that starts a game if none is running."""
    [report] = reports_on([homework], pupil)
    solved = homework.attempts.filter(pupil=pupil, solved_at__isnull=False)
    tasks = list(solved.values_list("task", flat=True))
    if report.own.is_owed and (url := report.kind.next_url(homework, pupil, tasks)):
        return url
    raise HomeworkRefusal("nothing-to-do")
