"""Prints one JSON schema of the shapes in every `wire.py`, for `npm run types`."""

import json
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

import django
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypeAliasType, is_typeddict


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """Each title would become a type of its own."""
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A message's `type` has a default only for Python's sake."""
        is_tag = field["schema"].get("schema", {}).get("type") == "literal"
        return is_tag or super().field_is_required(field, total)


def _is_shape(value: object) -> bool:
    if members := get_args(value):
        return all(map(_is_shape, members))
    return is_typeddict(value) or (isinstance(value, type) and BaseModel in value.__mro__[1:])


def _shapes() -> Iterator[tuple[str, Any]]:
    """The public typed dicts and models of those modules, and their named unions."""
    packages = [file.parent for file in Path().glob("*/__init__.py") if file.parts[0] != "tests"]
    for path in sorted(file for package in packages for file in package.rglob("wire.py")):
        for name, value in vars(import_module(".".join(path.with_suffix("").parts))).items():
            if not name.startswith("_") and _is_shape(value):
                yield (name, value)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
    django.setup()
    named = [TypeAliasType(name, each) if get_args(each) else each for name, each in {*_shapes()}]
    named.sort(key=lambda shape: shape.__name__)
    schema = TypeAdapter(tuple[*named]).json_schema(schema_generator=_Generator)
    # Pydantic tells namesakes apart by their modules, but the scripts' types are global.
    if namesakes := [name for name in schema["$defs"] if "__" in name]:
        sys.exit(f"Shapes share a name: {', '.join(namesakes)}")
    json.dump(
        {"title": "Wire", "anyOf": schema["prefixItems"], "$defs": schema["$defs"]}, sys.stdout
    )


if __name__ == "__main__":
    main()
