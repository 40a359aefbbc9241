"""What the two forms that start a game share."""

from typing import Any

from django.http import HttpRequest

from accounts.authentication import authenticated_user
from accounts.models import User
from games import labels
from games.fields import PRESET_SIZES
from games.forms import TermsForm
from games.lobby import last_terms
from games.models import StartingPosition
from games.play.refusals import GameRefusal
from games.rules.permissions import VariantNotAllowed, may_invite
from kropki import Variant


def requested_starting_position(request: HttpRequest) -> StartingPosition | None:
    """The position that the address names, if any. Raises `Refusal` if it is not stored."""
    if "position" not in request.GET:
        return None
    position_id = request.GET["position"]
    if position_id.isalnum() and (found := StartingPosition.objects.filter(pk=position_id).first()):
        return found
    raise GameRefusal("position-gone")


def initial_terms(
    request: HttpRequest, form_name: str, starting_position: StartingPosition | None
) -> dict[str, str]:
    """The player's last terms, under those that the address asks for."""
    colour = {"colour": starting_position.to_move} if starting_position else {}
    return last_terms.recall(authenticated_user(request), form_name) | colour | request.GET.dict()


def form_context(form: TermsForm) -> dict[str, Any]:
    return {"form": form, "starting_position": form.starting_position, "preset_sizes": PRESET_SIZES}


def variants_context(
    form: TermsForm, user: User | None, why_closed: VariantNotAllowed
) -> dict[str, Any]:
    """The rule sets to choose from, with `why_closed` if the user cannot have one of them."""
    allowed = [variant for variant in Variant if may_invite(user, variant)]
    chosen = form["variant"].value()
    needs_signing_up = (
        form.starting_position.variant not in allowed
        if form.starting_position
        else len(allowed) < len(Variant)
    )
    return {
        "variants": [
            (variant, name, labels.VARIANT_SUMMARIES[variant], variant in allowed)
            for variant, name in labels.VARIANTS.items()
        ],
        "chosen_variant": chosen if chosen in allowed else allowed[0],
        "why_closed": why_closed if needs_signing_up else None,
    }
