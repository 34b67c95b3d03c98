"""The fields of a query model as a command's flags, and the ways in which people type them."""

import re
from collections.abc import Iterator
from inspect import Parameter
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from transit.models.queries import Query

_ANSWERS = {"true", "false", "strict", "yes", "no"}
_SOUTHERN_POINT = re.compile(r"-[\d.]+\s*,")
# A point or a time that was pasted without quotes.
_SPLIT_BY_SHELL = re.compile(r"-?\d+\.\d+, -?\d+\.\d+|(--time=)?\d{4}-\d\d-\d\d \d\d:\d\d\S*")


def flag_name(field: str) -> str:
    return "--" + field.replace("_", "-")


def _choices(field: FieldInfo) -> tuple[str, ...]:
    if field.annotation is bool:
        return ("true", "false")
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()


def _is_switch(field: FieldInfo) -> bool:
    return "true" in _choices(field)


def flags_for(kind: type[Query]) -> Iterator[Parameter]:
    """A parameter for typer for each optional field. Values stay text, for the model to judge."""
    for name, field in kind.model_fields.items():
        if field.is_required():
            continue
        choices, text = _choices(field), (field.description or "").replace("`", "")
        if _is_switch(field):
            metavar = f"[{'|'.join(choices)}]"
        else:
            metavar = "N" if {int, float} & {field.annotation, *get_args(field.annotation)} else "TEXT"
            text += f" One of {', '.join(choices)}." if choices else ""
        if field.default not in (None, (), ""):
            text += f" Default: {str(field.default).lower()}."
        option = typer.Option(flag_name(name), metavar=metavar, help=text)
        value: Any = list[str] if get_origin(field.annotation) is tuple else str
        yield Parameter(
            name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[value | None, option]
        )


def spell_out(words: list[str], kind: type[Query]) -> list[str]:
    """Rewrite what typer cannot read: a switch whose value is optional, and a `lat,lon` led by a minus.

    The point gains a leading space, for the command to strip.
    """
    switches = {flag_name(name) for name, field in kind.model_fields.items() if _is_switch(field)}
    words, spelt = _rejoined(words), []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in switches and following.lower() not in _ANSWERS:
            word += "=true"
        elif word.startswith("--no-") and (switch := "--" + word.removeprefix("--no-")) in switches:
            word = f"{switch}=false"
        elif _SOUTHERN_POINT.match(word):
            word = " " + word
        spelt.append(word)
    return spelt


def _rejoined(words: list[str]) -> list[str]:
    joined: list[str] = []
    for word in words:
        if joined and _SPLIT_BY_SHELL.fullmatch(f"{joined[-1]} {word}"):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined
