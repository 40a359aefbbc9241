from hashlib import blake2s

from django import template

from games.sharing import card_picture

register = template.Library()


@register.simple_tag(takes_context=True)
def card_of(context: template.RequestContext, address: str, *shown: object) -> dict[str, object]:
    """Messengers keep a picture by its address, so that changes with whatever the card shows."""
    version = blake2s("\n".join(map(str, shown)).encode(), digest_size=4).hexdigest()
    query = "&".join(filter(None, [context.get("position_query"), f"v={version}"]))
    url = context.request.build_absolute_uri(f"{address}card.png?{query}")
    return {"url": url, "width": str(card_picture.WIDTH), "height": str(card_picture.HEIGHT)}
