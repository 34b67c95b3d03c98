"""A query model as the parameters of a URL: read from a request, and described for OpenAPI."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from transit.models.errors import QueryError
from transit.models.queries import Query


class Parameters:
    def __init__(self, kind: type[Query]) -> None:
        schema = kind.model_json_schema()
        self._schemas = {name: _without_null(field) for name, field in schema["properties"].items()}
        self._required: list[str] = schema.get("required", [])

    def read(self, query_string: bytes) -> dict[str, Any]:
        """The parameters as text, with their names checked. The planner checks the values."""
        given: dict[str, Any] = {}
        for name, value in parse_qsl(query_string.decode(errors="replace"), keep_blank_values=True):
            if name not in self._schemas:
                known = ", ".join(self._schemas) or "none"
                raise QueryError(f"{name[:100]}: unknown parameter; this path takes {known}")
            if self._schemas[name].get("type") == "array":
                given.setdefault(name, []).append(value)
            elif name in given:
                raise QueryError(f"{name}: given more than once")
            else:
                given[name] = value
        if missing := [name for name in self._required if name not in given]:
            raise QueryError("; ".join(f"{name}: this parameter is required" for name in missing))
        return given

    def describe(self, example: Mapping[str, Any]) -> list[dict[str, Any]]:
        described = []
        for name in sorted(self._schemas, key=lambda name: name not in self._required):
            schema = dict(self._schemas[name])
            parameter = {"name": name, "in": "query", "required": name in self._required, "schema": schema}
            parameter["description"] = schema.pop("description", "")
            if schema.get("type") == "array":
                parameter["explode"] = False
            if name in example:
                parameter["example"] = example[name]
            described.append(parameter)
        return described


def _without_null(schema: dict[str, Any]) -> dict[str, Any]:
    """A URL has no null: an optional parameter is just left out."""
    plain = {key: value for key, value in schema.items() if value is not None and key != "title"}
    if options := [option for option in plain.pop("anyOf", []) if option != {"type": "null"}]:
        plain |= options[0] if len(options) == 1 else {"anyOf": options}
    return plain
