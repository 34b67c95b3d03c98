"""Answers as JSON. The bytes are those of `model_dump_json`, which takes three times as long."""

from functools import cache
from typing import Any

from msgspec import Raw
from msgspec.json import Encoder
from pydantic import BaseModel
from pydantic_core import to_json


def _fields_of(value: Any) -> dict[str, Any] | Raw:
    if not _shows_just_its_fields(value.__class__):
        return Raw(to_json(value, inf_nan_mode="null"))
    fields: dict[str, Any] = value.__dict__
    if "from_" in fields:  # It is the first field of a leg, and the only one with an alias.
        fields = {"from": fields["from_"], **fields}
        del fields["from_"]
    return fields


@cache
def _shows_just_its_fields(kind: type) -> bool:
    return (
        issubclass(kind, BaseModel)
        and kind.model_config.get("extra") != "allow"
        and not any(field.exclude or field.exclude_if for field in kind.model_fields.values())
    )


as_json = Encoder(enc_hook=_fields_of).encode
"""Takes answers, and lists and dicts of plain values."""
