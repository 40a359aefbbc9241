"""Joins the apps' routes, and gives all their refusals one shape."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.operation import Operation
from pydantic import TypeAdapter
from pydantic.alias_generators import to_camel

from accounts.api import ANYONE
from realtime.refusals import SocketRefusal
from runtime.database import UNAVAILABLE
from runtime.errors import BadFields, Refusal, Refused, as_json

_REFUSED = {
    "description": "Refused",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Refused"}}},
}


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return to_camel(operation.view_func.__name__)

    def get_openapi_schema(self, **options: Any) -> Any:
        """Adds each route's refusals and token. Its docstring's first line becomes its summary."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Refused"] = TypeAdapter(Refused).json_schema()
        scopes = {
            self.get_openapi_operation_id(operation): auth.scope  # type: ignore[attr-defined]
            for router in self._get_bound_routers()
            for view in router.path_operations.values()
            for operation in view.operations
            for auth in operation.auth_callbacks
        }
        for methods in schema["paths"].values():
            for route in methods.values():
                docstring = route.get("description", route["summary"])
                route["summary"], _, route["description"] = docstring.partition("\n\n")
                scope = scopes[route["operationId"]]
                route["security"] = [{"TokenAuth": [scope]}] if scope else [{}, {"TokenAuth": []}]
                route["responses"] |= {"4XX": _REFUSED, "503": _REFUSED}
        return schema


# Ninja's own page of docs would load its scripts from another host.
api = _Api(
    title="Kropki",
    version="1",
    description="The guide is at /api/docs.",
    docs_url=None,
    urls_namespace="api",
    auth=ANYONE,
)
for _router in (
    "players.api.router",
    "games.api.invitations.router",
    "games.api.play.router",
    "games.api.history.router",
    "games.api.imports.router",
    "tournaments.api.routes.router",
    "studies.api.router",
    "puzzles.api.router",
    "bots.api.router",
):
    api.add_router("", _router)


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return as_json(refusal)


@api.exception_handler(ValidationError)
def _bad_parameters(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _refused(request, BadFields({each["loc"][-1]: [each["msg"]] for each in error.errors}))


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404 | None = None) -> HttpResponse:
    return as_json(SocketRefusal("not-found"))


for _error in UNAVAILABLE:
    api.add_exception_handler(_error, lambda *_: as_json(SocketRefusal("unavailable")))
