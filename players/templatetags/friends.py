from typing import Any
from urllib.parse import quote

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from players import friends

register = template.Library()


@register.simple_tag(takes_context=True)
def friend_links(context: Any) -> SafeString:
    """A link for each player whom the reader follows. A template's loop would slow every page."""
    request = context["request"]
    if not hasattr(request, "friend_links"):
        rows = (
            (" online" if each.is_online else "", each.nick, quote(each.nick, safe="*"), str(each))
            for each in friends.friends_of(request.user)
        )
        link = '<a class="nick{}" data-player="{}" href="/players/{}/">{}</a>'
        request.friend_links = format_html_join("", link, rows)
    return SafeString(request.friend_links)
