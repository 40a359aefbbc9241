"""What the views that a board's script calls have in common."""

from functools import wraps

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from accounts import rate_limits
from accounts.requests import View
from kropki import IllegalMove
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import InvalidInput, Refusal, as_json
from runtime.posts import accepts_json

MAX_FAULT_LENGTH = 200


def ajax_view(view: View) -> View:
    """Makes a view POST-only and rate-limited, and renders its refusals and bad input as JSON."""

    @accepts_json()
    @require_POST
    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        try:
            rate_limits.hit("study_moves", rate_limits.client_ip(request))
            return view(request, **arguments)
        except IllegalMove as error:
            return as_json(Refusal.from_illegal_move(error))
        except ValueError as error:
            text = gettext_noop("The message was not understood: %(fault)s")
            return as_json(InvalidInput(Sentence(text, fault=str(error)[:MAX_FAULT_LENGTH])))
        except Refusal as refusal:
            return as_json(refusal)

    return wrapper
