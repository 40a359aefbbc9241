"""JSON and sockets' queries from a client: the base of their models, and how they are read."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, TypeVar, get_origin
from urllib.parse import parse_qs

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from kropki.sentences import Sentence, gettext_noop
from runtime.errors import NO_SUCH_FIELD, BadFields

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

MAX_FIELDS = 64
MAX_TOKENS = 300_000
"""Of texts, commas and opening brackets. Once parsed, each may take 150 bytes."""
_SMALL_BYTES = 1024
_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{,]', re.DOTALL)

Id = Annotated[str, Field(max_length=20, pattern="^[0-9A-Za-z]+$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]


def at_most(length: int, least: int = 0) -> Any:
    """Bounds a list. Its check stops at the first bad item, since each error takes memory."""
    return Field(min_length=least, max_length=length, fail_fast=True)


class StrictModel(BaseModel):
    """Refuses an unknown field and a value of another type.

    Give each text and list a `max_length`, and each number both limits. A test looks for them.
    """

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class NoFields(StrictModel):
    pass


def parse(model: type[T] | TypeAdapter[T], data: bytes, max_tokens: int = MAX_TOKENS) -> T:
    """Raises `BadFields`, which names the fields and repeats none of their values."""
    adapter: TypeAdapter[Any] = model if isinstance(model, TypeAdapter) else TypeAdapter(model)
    if len(data) > _SMALL_BYTES:
        _check_tokens(data, max_tokens)
        _check_objects(data)
    try:
        parsed: T = adapter.validate_json(data)
    except ValidationError as error:
        raise _bad_fields(error) from None
    return parsed


def parse_query(model: type[Model], query: bytes) -> Model:
    """Reads a socket's query, in which a list repeats its name. Raises `BadFields`."""
    lists = {
        name for name, each in model.model_fields.items() if get_origin(each.annotation) is list
    }
    given = parse_qs(query.decode("latin-1"), keep_blank_values=True)
    values = {name: each if name in lists or each[1:] else each[0] for name, each in given.items()}
    try:
        return model.model_validate(values, strict=False)
    except ValidationError as error:
        raise _bad_fields(error) from None


def _check_tokens(data: bytes, limit: int) -> None:
    if len(data) > limit and next(islice(_TOKEN.finditer(data), limit, None), None):
        raise BadFields({"body": [Sentence(gettext_noop("The request contains too many values."))]})


def _check_objects(data: bytes) -> None:
    """Pydantic would build an error for each unknown field, however many there are."""

    def check(pairs: list[tuple[str, object]]) -> None:
        if len(pairs) > MAX_FIELDS:
            text = gettext_noop("An object may have at most %(limit)d fields.")
            raise BadFields({"body": [Sentence(text, limit=MAX_FIELDS)]})

    # Pydantic says what is wrong with JSON that is broken, or nested too deep.
    with suppress(ValueError, RecursionError):
        json.loads(data, object_pairs_hook=check)


def _bad_fields(error: ValidationError) -> BadFields:
    faults = error.errors(include_url=False, include_input=False)[: BadFields.MAX_NAMED]
    return BadFields(dict(map(_named_fault, faults)))


def _named_fault(fault: ErrorDetails) -> tuple[str, list[Sentence | str]]:
    name = ".".join(str(part)[:100] for part in fault["loc"]) or "body"
    if fault["type"] == "extra_forbidden":
        return name, [NO_SUCH_FIELD]
    if fault["type"] == "union_tag_invalid":
        # Pydantic's own words would repeat the value.
        details = fault["ctx"]
        return details["discriminator"].strip("'"), [f"Input should be {details['expected_tags']}"]
    return name, [fault["msg"]]
