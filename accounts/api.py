"""What every part of the JSON API shares: tokens, and forms that are sent as JSON."""

from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest
from django.utils import translation
from ninja.security import HttpBearer
from pydantic import TypeAdapter

from accounts.authentication import BadToken, MissingScope, bearer_secret, find_token
from accounts.locales import stored_language
from accounts.models import Token, User
from accounts.models.token import Scope
from accounts.services import tokens
from kropki.serial import Json
from runtime.errors import BadFields
from runtime.json_input import parse
from runtime.posts import check_fields

Form = TypeVar("Form", bound=forms.Form)

_any_object = TypeAdapter(dict[str, Any])


class TokenAuth(HttpBearer):
    """Cookies count for nothing here, so other sites' pages can be let in."""

    def __init__(self, scope: Scope | None) -> None:
        """With no scope, a token is optional."""
        super().__init__()
        self.scope = scope

    def __call__(self, request: HttpRequest) -> Token | bool:
        if (secret := bearer_secret(request)) is not None:
            return self.authenticate(request, secret)
        if self.scope:
            raise BadToken
        return True

    def authenticate(self, request: HttpRequest, token: str) -> Token:
        found = find_token(token)
        if language := stored_language(found.user):
            translation.activate(language)
        if tokens.is_use_unrecorded(found):
            tokens.record_use([found.pk])
        if self.scope and not found.allows(self.scope):
            raise MissingScope(self.scope)
        return found


ANYONE = TokenAuth(None)
READ, PLAY, ORGANISE = TokenAuth(Scope.READ), TokenAuth(Scope.PLAY), TokenAuth(Scope.ORGANISE)


def caller(request: Any) -> User:
    """The member whose token a route has required."""
    token: Token = request.auth
    return token.user


def optional_caller(request: Any) -> User | None:
    return request.auth.user if isinstance(request.auth, Token) else None


def valid_form(request: HttpRequest, form_class: type[Form]) -> Form:
    """Binds a page's form to a JSON object, so that both have one set of rules.

    Raises `BadFields`, also for a field that the form lacks, which is likely a typing mistake.
    """
    given = parse(_any_object, request.body or b"{}")
    if nested := [name for name, value in given.items() if isinstance(value, list | dict)]:
        text = translation.gettext("Give a text, a number, true or false.")
        raise BadFields({name: [text] for name in nested})
    typed = {name: _as_typed(value) for name, value in given.items()}
    check_fields(((name, [text]) for name, text in typed.items()), _visible_fields(form_class))
    form = form_class(typed)
    if not form.is_valid():
        raise BadFields(form.errors)
    return form


def form_body(form_class: type[forms.Form]) -> Json:
    """Describes the body that `valid_form` reads, for a route's `openapi_extra`."""
    fields = _visible_fields(form_class)
    schema = {
        "type": "object",
        "properties": {name: field_schema(field) for name, field in fields.items()},
        "required": [
            name for name, each in fields.items() if each.required and each.initial is None
        ],
        "additionalProperties": False,
    }
    return {"requestBody": {"content": {"application/json": {"schema": schema}}}}


def field_schema(field: forms.Field) -> Json:
    schema: Json = {"type": "string"}
    if isinstance(field, forms.BooleanField):
        return {"type": "boolean", "default": False}
    if isinstance(field, forms.IntegerField):
        kind = "number" if isinstance(field, forms.DecimalField) else "integer"
        limits = {"minimum": field.min_value, "maximum": field.max_value}
        schema = {"type": kind} | {name: _as_number(limit) for name, limit in limits.items()}
    elif isinstance(field, forms.ChoiceField):
        choices = [str(value) for value, _ in field.widget.choices if value != ""]
        is_number = all(map(str.isdecimal, choices))
        schema = (
            {"type": "integer", "enum": [*map(int, choices)]}
            if is_number
            else {"type": "string", "enum": choices}
        )
    elif isinstance(field, forms.DateField | forms.DateTimeField):
        schema["format"] = "date" if isinstance(field, forms.DateField) else "date-time"
    elif max_length := getattr(field, "max_length", None):
        schema["maxLength"] = max_length
    if field.initial is not None:
        schema["default"] = field.initial if schema["type"] == "string" else int(field.initial)
    return schema


def _visible_fields(form_class: type[forms.Form]) -> dict[str, forms.Field]:
    return {
        name: each for name, each in form_class.base_fields.items() if not each.widget.is_hidden
    }


def _as_number(limit: Any) -> float:
    return limit if isinstance(limit, int) else float(limit)


def _as_typed(value: bool | float | str | None) -> str:
    """A value as a browser would post it."""
    return "" if value is None or value is False else "on" if value is True else str(value)
