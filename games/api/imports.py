from typing import Annotated

from django.http import HttpRequest
from django.utils.translation import gettext
from ninja import Router
from pydantic import Field

from accounts import rate_limits
from accounts.api import PLAY, caller
from games.api import schemas
from games.history import uploads
from games.history.imports import Outcome, store_all
from kropki.serial import Json
from kropki.sgf.digest import Reading
from kropki.sgf.record import MAX_FILE_BYTES
from runtime.errors import BadFields
from runtime.json_input import StrictModel, parse

router = Router(tags=["History"])


class PastedText(StrictModel):
    text: str = Field(max_length=MAX_FILE_BYTES)


RECORDS_BODY = {
    "application/x-go-sgf": {"schema": {"type": "string", "format": "binary"}},
    "application/json": {"schema": PastedText.model_json_schema()},
}


@router.post(
    "/imports",
    auth=PLAY,
    response=schemas.ImportReport,
    openapi_extra={"requestBody": {"required": True, "content": RECORDS_BODY}},
)
def import_games(
    request: HttpRequest, encoding: Annotated[str, Field(max_length=100)] = ""
) -> Json:
    """Import games

    The body is a file as it was saved, or JSON with its `text`. It may hold many games.
    Its encoding is detected unless you name it. If no game can be read, the answer is a refusal.
    """
    outcomes = list(store_all(readings_in(request, encoding), caller(request)))
    if not any(outcome.game for outcome in outcomes):
        raise BadFields({"body": [note for outcome in outcomes for note in outcome.notes]})
    return {"games": [*map(_outcome_json, outcomes)]}


def readings_in(request: HttpRequest, encoding: str) -> list[Reading]:
    """Of a body that `RECORDS_BODY` describes."""
    is_pasted = request.content_type == "application/json"
    source = parse(PastedText, request.body).text if is_pasted else request.body
    return uploads.read([("", source)], encoding, rate_limits.client_ip(request))


def _outcome_json(outcome: Outcome) -> Json:
    return {
        "game": outcome.game.pk if outcome.game else None,
        "new": outcome.is_new,
        "notes": [note.render(gettext) for note in outcome.notes],
    }
