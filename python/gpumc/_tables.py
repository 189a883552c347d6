"""Tables of columns, such as dicts and DataFrames, as the text of each trade's cells."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

from ._errors import InputError
from ._labels import UNLABELLED_TYPES, align_cells, has_labels
from ._text import fold_name, is_list, text_of, to_builtin


class Table(Protocol):
    """A dict of columns, or a pandas frame."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def index_columns(table: Any) -> dict[str, Any]:
    """The levels of a frame's index that have names, unless they are columns too."""
    if not hasattr(table, "columns") or not hasattr(table, "index"):
        return {}
    return {
        str(name): table.index.get_level_values(level)
        for level, name in enumerate(table.index.names)
        if name is not None and name not in table.columns
    }


def _get_row_labels(column: Any) -> list[Any] | None:
    if isinstance(column, Mapping):
        return list(column)
    return column.index.tolist() if hasattr(column, "iloc") else None


def _check_alignment(columns: list[tuple[Any, Any]]) -> None:
    """Values are paired by position, where pandas would pair them by label."""
    labelled = [
        (key, column) for key, column in columns if isinstance(column, Mapping) or hasattr(column, "iloc")
    ]
    for key, column in labelled[1:]:
        first_key, first = labelled[0]
        if hasattr(first, "iloc") and hasattr(column, "iloc"):
            is_aligned = column.index.equals(first.index)
        else:
            is_aligned = _get_row_labels(column) == _get_row_labels(first)
        if not is_aligned:
            raise InputError(f"the columns '{first_key}' and '{key}' have different indexes")


def _split_column(column: Any) -> Any:
    """A list with one value per trade, or a single value for all."""
    if isinstance(column, Mapping):
        return list(column.values())
    if hasattr(column, "iterrows"):  # a DataFrame's columns label each trade's assets
        return [row for _, row in column.iterrows()]
    values = to_builtin(column)
    return list(values) if is_list(values) else values


def _restore_counts(values: list[Any]) -> list[Any]:
    """pandas stores integers as floats in a column that has missing values."""
    present = [value for value in values if type(value) is float and value == value]
    if (
        len(present) == len(values)
        or any(type(value) is not float for value in values)
        or not all(map(float.is_integer, present))
    ):
        return values
    return [int(value) if value == value else None for value in values]


def _cell_text(name: str, value: object) -> str:
    text = text_of(name, value)
    return "" if text == "nan" and not isinstance(value, str) else text


def rows_of(table: Table) -> Iterator[dict[str, str]]:
    """The cells of each row. NaN is an empty cell, and a single value stands for a whole column."""
    shared: dict[str, str] = {}
    columns: dict[str, list[object]] = {}
    given = [*index_columns(table).items(), *table.items()]
    _check_alignment(given)
    seen = set()
    for key, column in given:
        name, values = str(key), _split_column(column)
        if fold_name(name) in seen:
            raise InputError(f"the column '{name}' appears twice")
        seen.add(fold_name(name))
        if name.startswith("Unnamed: ") and hasattr(column, "isna") and column.isna().all():
            continue  # what pandas makes of a file's empty column
        if isinstance(values, list):
            columns[name] = _restore_counts(values) if fold_name(name) == "fixings" else values
        else:
            shared[name] = _cell_text(name, values)
    lengths = {len(values): name for name, values in columns.items()}
    if len(lengths) > 1:
        described = ", ".join(f"'{name}' has {length}" for length, name in lengths.items())
        raise InputError(f"the columns differ in length: {described}")
    is_labelled = any(
        any(map(has_labels, values))
        for values in columns.values()
        if not set(map(type, values)) <= UNLABELLED_TYPES
    )
    for row in range(next(iter(lengths), 1 if shared else 0)):
        if is_labelled:
            cells = shared | {name: values[row] for name, values in columns.items()}
            # NaN is an empty cell, so it names no assets.
            cells = align_cells(
                {
                    name: None if type(value) is float and value != value else value
                    for name, value in cells.items()
                }
            )
            yield {name: _cell_text(name, value) for name, value in cells.items()}
        else:
            yield shared | {name: _cell_text(name, values[row]) for name, values in columns.items()}
