"""What a form that starts a game is filled in with: the last terms, or another invitation's."""

from decimal import Decimal

from accounts.models import User
from games.forms import InvitationForm, TermsForm
from games.lobby.stakes import mixes_pupils
from games.models import Invitation, LastTerms, Terms
from kropki import Colour


def last_terms(user: User | None, form_name: str) -> dict[str, str]:
    stored = user and LastTerms.objects.filter(user=user, form=form_name).first()
    return stored.fields if stored else {}


def remember(user: User, form_name: str, form: TermsForm) -> None:
    fields = last_terms(user, form_name) | form.worth_remembering()
    LastTerms.objects.update_or_create(user=user, form=form_name, defaults={"fields": fields})


def quick_form(inviter: User, invitee: User) -> InvitationForm:
    """The inviter's last terms, bound. They become casual where they could not be rated."""
    fields = last_terms(inviter, InvitationForm.name)
    has_guest = inviter.is_guest or invitee.is_guest
    if has_guest or mixes_pupils(inviter, invitee) or fields.get("handicap", "0") != "0":
        fields["stakes"] = "casual"
    return InvitationForm(fields | {"audience": "player", "opponent": invitee.nick}).made_by(
        inviter
    )


def terms_of(form: InvitationForm) -> Invitation:
    """A valid form's terms, as an unsaved invitation."""
    return Invitation(
        **Terms.columns(form.options(), form.time_control()),
        start=form.options().start,
        is_private=form.cleaned_data["private"],
        is_rated=form.cleaned_data["stakes"] == "rated",
        has_live_count=form.has_live_count(),
    )


def fields_to_answer(invitation: Invitation) -> dict[str, str]:
    """The same terms, as its invitee would send them back."""
    is_random = invitation.colour == Invitation.RANDOM_COLOUR
    return {
        "variant": invitation.variant,
        "size": f"{invitation.width}x{invitation.height}",
        "start": invitation.start,
        **_clock_fields(invitation),
        "colour": invitation.colour if is_random else Colour(invitation.colour).opponent,
        "handicap": str(invitation.handicap),
        "instant_win": str(invitation.instant_win),
        "live_count": "on" if invitation.has_live_count else "",
        "private": "on" if invitation.is_private else "",
        "stakes": "rated" if invitation.is_rated else "casual",
        "audience": Invitation.Audience.PLAYER,
        "opponent": invitation.inviter.nick,
        "answer_to": invitation.pk,
    }


def _clock_fields(terms: Terms) -> dict[str, str]:
    if terms.is_correspondence:
        return {"clock": "days", "days": str(terms.days)}
    if terms.main_ms is None:
        return {"clock": "none"}
    return {
        "clock": "delay" if terms.delay_ms else "increment",
        "minutes": str(Decimal(terms.main_ms) / 60_000),
        "seconds": str((terms.delay_ms or terms.increment_ms) // 1000),
    }
