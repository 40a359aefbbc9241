"""What each address takes in a post. The rest is refused before its view runs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from kropki.sentences import Sentence, gettext_noop
from runtime.errors import NO_SUCH_FIELD, BadFields, InvalidInput, Refusal, as_json, as_page

View = TypeVar("View", bound=Callable[..., Any])

MAX_BODY_BYTES = 128 * 1024
MAX_UPLOAD_BYTES: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
MAX_SHORT_LENGTH = 100
"""For a field that holds no free text, such as a choice, a number or a date."""

# Any form may carry these. The server reads no address longer than 16 KB.
COMMON_FIELDS = {
    "csrfmiddlewaretoken": forms.CharField(max_length=MAX_SHORT_LENGTH),
    "form_id": forms.CharField(max_length=MAX_SHORT_LENGTH),
    "page_user": forms.CharField(max_length=MAX_SHORT_LENGTH),
    "next": forms.CharField(max_length=16 * 1024),
}
_URLENCODED = "application/x-www-form-urlencoded"
_FORM_TYPES = (_URLENCODED, "multipart/form-data")
# Decoding takes 250 bytes for each. The upload pages post multipart forms, which have none.
_MAX_ESCAPES = 65_000
# Django would take any other word, such as "off" or "no", for a tick.
_CHECKBOX_VALUES = ("on", "true", "1", "false", "")


@dataclass(frozen=True)
class Accepted:
    fields: Mapping[str, forms.Field] = field(default_factory=dict)
    formless: Mapping[str, forms.Field] = field(default_factory=dict)
    """Those of the fields that no form validates."""
    is_json: bool = False
    max_bytes: int = MAX_BODY_BYTES

    def declare(self, view: View) -> View:
        view.accepted = self  # type: ignore[attr-defined]
        return view


class BodyTooLarge(InvalidInput):
    code = "too-large"

    def __init__(self, max_bytes: int) -> None:
        text = gettext_noop("That is too large to send. This address takes %(kilobytes)d KB.")
        super().__init__(Sentence(text, kilobytes=max_bytes // 1024))


def accepts(
    *sources: type[forms.Form] | str, is_upload: bool = False, **formless: forms.Field
) -> Callable[[View], View]:
    """Declares the fields that a view takes, besides `COMMON_FIELDS`.

    Give the forms that it binds, the names of its buttons and other short texts, and by keyword
    any field that is to be validated here. Only an upload may be over `MAX_BODY_BYTES`.
    """
    fields: dict[str, forms.Field] = {}
    for source in sources:
        if isinstance(source, str):
            formless[source] = forms.CharField(max_length=MAX_SHORT_LENGTH, required=False)
        else:
            fields |= source.base_fields
    max_bytes = MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES
    return Accepted(fields | formless, formless, max_bytes=max_bytes).declare


def accepts_json(max_bytes: int = MAX_BODY_BYTES) -> Callable[[View], View]:
    """Declares that a view reads its own body, with `json_input.parse`."""
    return Accepted(is_json=True, max_bytes=max_bytes).declare


def accepted_by(view: Callable[..., Any]) -> Accepted:
    """What a view has declared. A form view takes its form, and any other view no field."""
    if declared := getattr(view, "accepted", None):
        return declared  # type: ignore[no-any-return]
    form_class = getattr(getattr(view, "view_class", None), "form_class", None)
    return Accepted(form_class.base_fields if form_class else {})


def check_fields(given: Iterable[tuple[str, list[str]]], fields: Mapping[str, forms.Field]) -> None:
    """Raises `BadFields` for an unknown name, and for a value far over its field's bound."""
    faults = {name: _fault_in(values, fields.get(name)) for name, values in given}
    if errors := {name: [fault] for name, fault in faults.items() if fault}:
        raise BadFields(errors)


def _fault_in(values: list[str], expected: forms.Field | None) -> Sentence | str | None:
    if expected is None:
        return NO_SUCH_FIELD
    if len(set(values)) > 1 and not isinstance(expected, forms.MultipleChoiceField):
        return gettext("Send this field only once.")
    limit = getattr(expected, "max_length", None) or MAX_SHORT_LENGTH
    # A browser sends a line break as two characters. The slack also lets a form point out a text
    # that is a little too long, and keep the rest of what was typed.
    if any(len(value) > 2 * limit for value in values):
        return gettext("Use at most %(limit)d characters.") % {"limit": limit}
    if isinstance(expected, forms.BooleanField) and values[0].lower() not in _CHECKBOX_VALUES:
        return gettext("Give true or false.")
    return None


def check_size(request: HttpRequest, max_bytes: int) -> None:
    """Raises `BodyTooLarge`, without reading the body."""
    length = request.META.get("CONTENT_LENGTH") or ""
    if str(length).isdecimal() and int(length) > max_bytes:
        raise BodyTooLarge(max_bytes)


def _check_form(request: HttpRequest, accepted: Accepted) -> None:
    if request.content_type not in _FORM_TYPES and request.body:
        raise BadFields({"body": [gettext("This address takes a form.")]})
    if request.content_type == _URLENCODED and request.body.count(b"%") > _MAX_ESCAPES:
        raise BadFields({"body": [gettext("Send this much as multipart/form-data.")]})
    fields = COMMON_FIELDS | dict(accepted.fields)
    file_fields = {name for name, each in fields.items() if isinstance(each, forms.FileField)}
    check_fields([(name, []) for name in request.FILES if name not in file_fields], {})
    check_fields(request.POST.lists(), fields)
    for name, each in accepted.formless.items():
        if name in request.POST and name not in file_fields:
            try:
                each.clean(each.widget.value_from_datadict(request.POST, request.FILES, name))
            except forms.ValidationError as error:
                raise BadFields({name: error.messages}) from None


class AcceptedPostsMiddleware(MiddlewareMixin):
    """It comes before the CSRF check, which parses the body."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        accepted = accepted_by(view)
        apps = request.resolver_match.app_names if request.resolver_match else []
        is_api = "ninja" in apps
        if (is_api or accepted.is_json) and request.content_type in _FORM_TYPES:
            # It is curl's default. No middleware must parse the body as a form, past these bounds.
            request.content_type = "application/octet-stream"
        # The API has its schema in place of declarations.
        if is_api:
            return None
        try:
            check_size(request, accepted.max_bytes)
            # Django's admin makes up its forms as it goes.
            if request.method == "POST" and not accepted.is_json and "admin" not in apps:
                _check_form(request, accepted)
        except Refusal as refusal:
            return as_json(refusal) if accepted.is_json else as_page(request, refusal)
        return None
