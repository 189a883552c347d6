"""Python's values as the text of cells and options. Floats are written so that they read back exactly."""

import datetime
import os
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._errors import InputError

ROUNDING = 1e-6  # a matrix may have been worked out in single precision
MAX_YEARS = 100


def to_builtin(value: Any) -> Any:
    """Turns the arrays and scalars of NumPy and pandas into Python's own."""
    if hasattr(value, "columns"):
        value = value.to_numpy()  # iterating over a frame would give its columns' names
    if type(value).__module__ == "numpy" and value.dtype.kind in "Mm":
        # Dates and spans of time in some other units would come out as integers.
        value = value.astype(value.dtype.kind + "8[us]")
    return value.tolist() if hasattr(value, "tolist") else value


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _upper_triangle(matrix: list[list[float]]) -> list[float]:
    size = len(matrix)
    if not all(is_list(row) and len(row) == size for row in matrix) or not all(
        abs(matrix[i][j] - (1 if i == j else matrix[j][i])) <= ROUNDING
        for i in range(size)
        for j in range(i + 1)
    ):
        raise InputError("correlation: a matrix must be square and symmetric, with ones on its diagonal")
    return [matrix[i][j] for i in range(size) for j in range(i + 1, size)]


def _list_text(name: str, items: list[Any], separator: str) -> str:
    column = fold_name(name)
    if column == "correlation" and items and is_list(items[0]):
        items = _upper_triangle([to_builtin(row) for row in items])
    texts = [text_of(name, item, separator) for item in items]
    if "" in texts:
        raise InputError(f"{name}: item {texts.index('') + 1} of the list is missing")
    if (
        column == "fixings"
        and len(texts) == 1
        and isinstance(items[0], int | float)
        and abs(items[0]) <= MAX_YEARS
    ):
        return f"[{texts[0]}]"  # a time; a whole number without brackets is a count
    return separator.join(texts)


def text_of(name: str, value: Any, separator: str = " ") -> str:
    """The text is empty for None and for pandas' NA and NaT."""
    kind = type(value)
    if kind is str or kind is int:
        return str(value)
    if kind is float:
        # The engine refuses fixings=2.0 where it could be a count or a time.
        return repr(value) if name == "fixings" else repr(value).removesuffix(".0")
    if value is None or kind.__name__ in ("NAType", "NaTType"):
        return ""
    if kind is bool:
        return "true" if value else "false"
    if isinstance(value, datetime.date):
        return re.sub(r"T00:00:00([+-].*)?$", "", value.isoformat())
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping | Set):
        raise InputError(f"{name}: it cannot be a {kind.__name__}; give one value, or a list in order")
    if type(plain := to_builtin(value)) is not kind:
        return text_of(name, plain, separator)
    if is_list(value):
        return _list_text(name, [to_builtin(item) for item in value], separator)
    return str(value)


def fold_name(name: str) -> str:
    """A column's name as the engine compares it."""
    return re.sub("[-_ ]", "", name).lower()
