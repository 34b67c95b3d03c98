"""Write millions of rows through each driver's quickest way in."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Boolean, Column, Connection, Date, Double, Table

from transit.graph.arrays import NONE

_BATCH_ROWS = 50_000
_ROWS_IN_A_STATEMENT = 50  # quicker than one by one, and within any SQLite's limit on parameters


def write_rows(
    connection: Connection,
    table: Table,
    columns: Mapping[str, NDArray[Any]],
    written: Callable[[int], None] = lambda rows: None,
) -> None:
    """Insert equally long `columns`, in which dates are day numbers and NONE and NaN stand for NULL."""
    quote = connection.dialect.identifier_preparer.quote
    target = f"{quote(table.name)} ({', '.join(quote(table.c[key].name) for key in columns)})"
    sqlite = connection.dialect.name == "sqlite"
    batches = _batches(table, columns, sqlite, written)
    (_insert if sqlite else _copy)(connection.connection.cursor(), target, batches)


def _batches(
    table: Table, columns: Mapping[str, NDArray[Any]], sqlite: bool, written: Callable[[int], None]
) -> Iterator[NDArray[np.object_]]:
    count = len(next(iter(columns.values())))
    for start in range(0, count, _BATCH_ROWS):
        batch = np.empty((min(_BATCH_ROWS, count - start), len(columns)), object)
        for place, (key, values) in enumerate(columns.items()):
            _fill(batch[:, place], table.c[key], values[start : start + _BATCH_ROWS], sqlite)
        yield batch
        written(len(batch))


def _fill(cells: NDArray[np.object_], column: Column[Any], values: NDArray[Any], sqlite: bool) -> None:
    # sqlite3 binds None and bool many times slower than float and int, and it stores NaN as NULL.
    if isinstance(column.type, Date):
        cells[:] = values.astype("datetime64[D]").astype(str)
    elif isinstance(column.type, Boolean):
        cells[:] = values.astype(np.uint8)
    else:
        cells[:] = values
    if column.nullable:
        missing = np.isnan(values) if isinstance(column.type, Double) else values == NONE
        cells[missing] = np.nan if sqlite else None


def _insert(cursor: Any, target: str, batches: Iterator[NDArray[np.object_]]) -> None:
    for batch in batches:
        width, whole = batch.shape[1], len(batch) - len(batch) % _ROWS_IN_A_STATEMENT
        row = f"({','.join('?' * width)})"
        for rows, together in ((batch[:whole], _ROWS_IN_A_STATEMENT), (batch[whole:], 1)):
            # OR FAIL spares SQLite a journal for each statement; a failure ends the transaction anyway.
            statement = f"INSERT OR FAIL INTO {target} VALUES {','.join([row] * together)}"
            cursor.executemany(statement, rows.reshape(-1, width * together).tolist())


def _copy(cursor: Any, target: str, batches: Iterator[NDArray[np.object_]]) -> None:
    with cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for batch in batches:
            for row in zip(*batch.T.tolist(), strict=True):
                copy.write_row(row)
