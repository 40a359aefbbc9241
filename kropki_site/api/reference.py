"""Writes an OpenAPI schema's routes and objects as Markdown."""

import json
from collections import defaultdict
from collections.abc import Iterator

from kropki.serial import Json

_LIMITS = {"minimum": "at least", "maximum": "at most", "default": "by default"}


def markdown(schema: Json) -> str:
    objects = schema["components"]["schemas"]
    by_tag: defaultdict[str, list[str]] = defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            by_tag[route["tags"][0]] += [f"### {method.upper()} {path}", *_route(route)]
    blocks = ["# Reference", "The same in OpenAPI 3.1 is at `/api/openapi.json`."]
    for tag, routes in by_tag.items():
        blocks += [f"## {tag}", *routes]
    blocks.append("## Objects")
    for name, shape in sorted(objects.items()):
        blocks += [f"### {name}", shape.get("description", "")]
        blocks.append(_fields(shape["properties"]) if "properties" in shape else _type(shape))
    return "\n\n".join(blocks)


def _route(route: Json) -> Iterator[str]:
    yield f"**{route['summary']}.** {route.get('description', '')}"
    scopes = route["security"][0].get("TokenAuth")
    answer = _type(route["responses"]["200"]["content"]["application/json"]["schema"])
    yield f"{f'Scope: `{scopes[0]}`' if scopes else 'It needs no token'}. Answer: {answer}."
    query = {
        each["name"]: each["schema"] | {"description": each.get("description", "")}
        for each in route["parameters"]
        if each["in"] == "query"
    }
    if query:
        yield _fields(query, "In the query")
    body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
    if properties := body.get("schema", {}).get("properties"):
        yield _fields(properties, "In the body")


def _fields(properties: Json, heading: str = "Field") -> str:
    rows = [f"| `{name}` | {_type(each)} | {_notes(each)} |" for name, each in properties.items()]
    return "\n".join([f"| {heading} | Type | Notes |", "|---|---|---|", *rows])


def _notes(shape: Json) -> str:
    limits = (
        f"{words} `{json.dumps(shape[key])}`" for key, words in _LIMITS.items() if key in shape
    )
    return " ".join([shape.get("description", ""), ", ".join(limits)])


def _type(shape: Json) -> str:
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if choices := shape.get("anyOf"):
        return " or ".join(map(_type, choices))
    if values := shape.get("enum") or ("const" in shape and [shape["const"]]):
        return ", ".join(f"`{value}`" for value in values)
    if "items" in shape:
        return f"list of {_type(shape['items'])}"
    if isinstance(values := shape.get("additionalProperties"), dict):
        return f"map from {_type(shape.get('propertyNames', {}))} to {_type(values)}"
    return str(shape.get("format") or shape.get("type", "string"))
