from django import template
from django.template import RequestContext

from accounts.authentication import authenticated_user
from accounts.models import Club
from clubs.homework.models import Homework
from clubs.homework.progress import reports_on
from kropki.serial import Json

register = template.Library()


@register.inclusion_tag("homework/open.html", takes_context=True)
def open_homework(context: RequestContext, club: Club) -> Json:
    """What is yet to be due. A pupil is also shown what they are late with."""
    user = authenticated_user(context.request)
    if not (user and club.is_class and club.has_member(user.pk)):
        return {}
    pieces = Homework.objects.of_class(club).open().reverse()
    reports = reports_on(pieces.set_for(user), user) if user.is_pupil else reports_on(pieces)
    return {
        "club": club,
        "is_teacher": not user.is_pupil,
        "reports": [
            each
            for each in reports
            if not each.homework.is_overdue or (user.is_pupil and each.own.is_owed)
        ],
        **{name: context.get(name) for name in ("request", "form_id")},
    }
