from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Club

register = template.Library()


@register.inclusion_tag("clubs/heading.html", takes_context=True)
def club_heading(context: Any, club: Club) -> dict[str, object]:
    """A club's name and tabs, as this reader has them."""
    request = context["request"]
    is_leader = club.is_led_by(request.user.pk)
    is_teacher = is_leader and club.is_class
    tabs = [
        ("clubs:club", _("Class") if club.is_class else _("Club"), True),
        ("pupils:list", _("Pupils"), is_teacher),
        ("clubs:boards", _("Boards"), is_teacher),
        ("homework:list", _("Homework"), club.is_class),
        ("clubs:members", _("Ranking") if club.is_class else _("Members"), True),
        ("clubs:manage", _("Settings"), is_leader),
    ]
    shown = {reverse(name, args=[club.pk]): label for name, label, is_shown in tabs if is_shown}
    current = max(filter(request.path.startswith, shown), key=len, default="")
    return {"club": club, "tabs": shown, "current": current}
