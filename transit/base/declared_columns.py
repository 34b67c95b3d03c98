"""How a table of arrays declares its columns: as a dataclass whose annotations say what each one holds.

    route: Annotated[Ints, RowOf("routes")]
    seconds: Annotated[Numbers, OPTIONAL]

Bare `Ints` is refused. Row numbers change when feeds are joined and other numbers do not, so a reference that
was not declared would silently point at another feed's rows.
"""

from dataclasses import dataclass, fields
from typing import Annotated, Any, TypeAlias, get_args, get_origin

from transit.base.arrays import Ints


@dataclass(frozen=True)
class RowOf:
    """The column holds row numbers of `table`, or NONE."""

    table: str


@dataclass(frozen=True)
class FirstRowOf:
    """The column has an entry more than its table has rows: row r owns those of `table` up to entry r + 1."""

    table: str


@dataclass(frozen=True)
class SqlName:
    """The column's name in the database, where its own is a word of SQL."""

    name: str


OPTIONAL = "optional"  # NONE or NaN stands for no value, and is NULL in the database
SMALL = "small"  # the numbers fit 16 bits
NUMBER, DAY, GROUP = "number", "day", "group"

Numbers: TypeAlias = Annotated[Ints, NUMBER]  # seconds, counts and codes, which mean the same in any feed
Days: TypeAlias = Annotated[Ints, DAY]  # counted from 1970-01-01
Groups: TypeAlias = Annotated[Ints, GROUP]  # a number from 0 up that some rows of one feed share, or NONE


@dataclass(frozen=True)
class DeclaredColumn:
    name: str
    kind: Any  # an array type, `Texts`, or the class of a table within the table
    marks: tuple[object, ...]

    @property
    def refers_to(self) -> str | None:
        return next((mark.table for mark in self.marks if isinstance(mark, RowOf)), None)

    @property
    def owns(self) -> str | None:
        return next((mark.table for mark in self.marks if isinstance(mark, FirstRowOf)), None)

    @property
    def sql_name(self) -> str:
        return next((mark.name for mark in self.marks if isinstance(mark, SqlName)), self.name)


def declared_columns(table: type) -> tuple[DeclaredColumn, ...]:
    """Raises TypeError for a column of integers that does not say whether they are row numbers."""
    columns = []
    for field in fields(table):
        hint: Any = field.type
        kind, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        column = DeclaredColumn(field.name, kind, tuple(marks))
        if kind == Ints and not (column.refers_to or column.owns or {NUMBER, DAY, GROUP} & {*marks}):
            raise TypeError(
                f"{table.__name__}.{field.name} must say what its integers are: "
                'Annotated[Ints, RowOf("table")], Numbers, Days or Groups.'
            )
        columns.append(column)
    return tuple(columns)
