"""Aligns Series, DataFrames and dicts by label, since the engine pairs a trade's lists by position."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from ._errors import InputError
from ._text import fold_name, is_list, text_of, to_builtin

# Values by label, in their given order.
Labelled: TypeAlias = dict[str, Any]

# The first of these that a trade has gives the order of its assets.
ANCHOR_COLUMNS = ("underlying", "spot")
ASSET_COLUMNS = frozenset(
    map(
        fold_name,
        (
            *ANCHOR_COLUMNS,
            "dividend",
            "vol",
            "weights",
            "initial",
            "v0",
            "kappa",
            "theta",
            "xi",
            "rho",
            "jump_rate",
            "jump_mean",
            "jump_vol",
        ),
    )
)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
UNLABELLED_TYPES = frozenset((str, int, float, bool, type(None), datetime.date))


def _format_label(label: object) -> str:
    return text_of("a label", label).strip()


def get_items(value: Any) -> list[tuple[Any, Any]] | None:
    """The (label, item) pairs of a labelled value, or None. A DataFrame's items are its columns."""
    if type(value) in UNLABELLED_TYPES:
        return None
    if hasattr(value, "dims") and hasattr(value, "to_pandas"):  # xarray
        value = value.to_pandas()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping) or hasattr(value, "iloc"):
        return list(value.items())
    if hasattr(value, "columns"):  # polars and others with no row labels
        return [(label, value[label]) for label in value.columns]
    return None


def has_labels(value: Any) -> bool:
    """Whether the value or one of its rows is labelled."""
    if type(value) in (list, tuple):
        return any(get_items(row) is not None for row in value)
    return get_items(value) is not None


def _parse_labelled(name: str, value: Any) -> Labelled | None:
    """A list of labelled rows is transposed, to have the form of a DataFrame."""
    items = get_items(value)
    if items is None:
        if not has_labels(value):
            return None
        rows = [_parse_labelled(name, row) or {} for row in value]
        if not all(rows):
            raise InputError(f"{name}: some rows have labels and some do not")
        labels = list(rows[0])
        columns = zip(*(_select(name, row, labels) for row in rows), strict=True)
        return dict(zip(labels, map(list, columns), strict=True))
    labelled = {_format_label(label): item for label, item in items}
    if len(labelled) < len(items):
        raise InputError(f"{name}: duplicate labels in {[_format_label(label) for label, _ in items]}")
    return labelled


def _is_default_index(labels: list[str]) -> bool:
    return labels == [str(i) for i in range(len(labels))]


def _fold_labels(labels: list[str] | Labelled) -> list[str]:
    """The market file's names match in any letter case."""
    return [label.lower() for label in labels]


def _covers(labelled: Labelled, labels: list[str]) -> bool:
    return set(_fold_labels(labels)) <= set(_fold_labels(labelled))


def _select(name: str, labelled: Labelled, labels: list[str], *, allows_extra: bool = False) -> list[Any]:
    if not _covers(labelled, labels) or (len(labelled) != len(labels) and not allows_extra):
        raise InputError(f"{name}: the labels {list(labelled)} do not match {labels}")
    folded = dict(zip(_fold_labels(labelled), labelled.values(), strict=True))
    return [labelled[label] if label in labelled else folded[label.lower()] for label in labels]


class AssetOrder:
    """The order of a trade's assets, as each list of labels that is known to describe it."""

    def __init__(self, cells: Mapping[str, Any]) -> None:
        self.label_lists: list[list[str]] = []
        self.is_inferred = (
            False  # from a value other than the anchor, which is then paired with it by position
        )
        names = {fold_name(name): name for name in cells}
        for column in ANCHOR_COLUMNS:
            value = cells.get(names.get(column, ""))
            labelled = _parse_vector(column, value)
            if labelled is not None:
                self.label_lists.append(list(labelled))
            if column == "underlying" and (
                text := text_of(column, value if labelled is None else list(labelled.values()))
            ):
                self.label_lists += [re.findall(r"[^\s,;\[\]]+", text), [text]]
                break

    def align(self, name: str, labelled: Labelled, *, allows_extra: bool = False) -> list[Any]:
        labels = list(labelled)
        for known in self.label_lists:
            if _covers(labelled, known) and (allows_extra or len(known) == len(labels)):
                if self.is_inferred and _fold_labels(known) != _fold_labels(labels):
                    raise InputError(
                        f"{name}: its labels {labels} are not in the order {known} of another value, "
                        f"and spot has no labels to align them with"
                    )
                return _select(name, labelled, known, allows_extra=allows_extra)
        if _is_default_index(labels):
            return list(labelled.values())
        named = [known for known in self.label_lists if not _is_default_index(known)]
        if named:
            raise InputError(f"{name}: the labels {labels} do not match the assets {named[0]}")
        if sorted(labels) == sorted(map(str, range(len(labels)))):
            raise InputError(
                f"{name}: its index {labels} is permuted, and spot has no index to align it with"
            )
        self.label_lists.insert(0, labels)
        self.is_inferred = True
        return list(labelled.values())


def _parse_vector(name: str, value: Any) -> Labelled | None:
    """A DataFrame with one row or one column is a vector too."""
    labelled = _parse_labelled(name, value)
    if labelled is None or not any(is_list(item) or get_items(item) for item in labelled.values()):
        return labelled
    columns = {label: _list_values(item) for label, item in labelled.items()}
    if all(len(column) == 1 for column in columns.values()):
        return {label: column[0] for label, column in columns.items()}
    if len(labelled) > 1:
        raise InputError(f"{name}: a table must have one row or one column")
    (column,) = labelled.values()
    return _parse_labelled(name, column) or {str(i): item for i, item in enumerate(column)}


def _list_values(value: Any) -> list[Any]:
    items = get_items(value)
    if items is not None:
        return [item for _, item in items]
    return list(to_builtin(value)) if is_list(value) else [value]


def _align_correlation(name: str, columns: Labelled, assets: AssetOrder) -> list[Any]:
    """A matrix may cover more assets than the trade has."""
    labels = list(columns)
    if not any(is_list(column) or get_items(column) for column in columns.values()):
        if len(labels) > 1 and not _is_default_index(labels):
            raise InputError(
                f"{name}: labelled correlations must be a matrix, such as a DataFrame or a dict of dicts"
            )
        return list(columns.values())
    rows = {
        label: _parse_labelled(name, column) or {str(i): item for i, item in enumerate(column)}
        for label, column in columns.items()
    }
    row_labels = list(rows[labels[0]])
    if _is_default_index(labels) and not _covers(columns, row_labels) and len(labels) == len(row_labels):
        rows = dict(zip(row_labels, rows.values(), strict=True))
    selected = assets.align(
        name, {label: label for label in rows}, allows_extra=not _is_default_index(list(rows))
    )
    matrix = []
    for label in selected:
        row = rows[label]
        if _is_default_index(list(row)) and not _covers(row, list(rows)) and len(row) == len(rows):
            row = dict(zip(rows, row.values(), strict=True))
        matrix.append(_select(name, row, selected, allows_extra=True))
    return matrix


def _has_date_labels(labelled: Labelled | None) -> bool:
    return bool(labelled) and all(ISO_DATE.match(label) for label in labelled or ())


def _order_by_date(name: str, value: Any, fixings: Any) -> list[Any]:
    """Values labelled by date must be those of the first fixings, if these are dates too."""
    labelled = _parse_labelled(name, value)
    if labelled is None or not _has_date_labels(labelled):
        return _list_values(value)
    labels = sorted(labelled)
    dates = [label[: len("YYYY-MM-DD")] for label in labels]  # a label may have a time of day
    schedule = ISO_DATE.findall(text_of("fixings", _list_values(fixings) if get_items(fixings) else fixings))
    if schedule and dates != schedule[: len(dates)]:
        raise InputError(
            f"{name}: the dates {dates} do not match the first fixings, {schedule[: len(dates)]}"
        )
    return [labelled[label] for label in labels]


def _align_past_fixings(name: str, labelled: Labelled, assets: AssetOrder, fixings: Any) -> list[Any]:
    """The outer labels are assets or dates. The result is indexed by fixing, then by asset."""
    is_table = any(is_list(item) or get_items(item) for item in labelled.values())
    labels = list(labelled)
    if _has_date_labels(labelled):
        rows = _order_by_date(name, labelled, fixings)
        return [assets.align(name, inner) if (inner := _parse_labelled(name, row)) else row for row in rows]
    if (
        not is_table
        and all(label.isdigit() for label in labels)
        and not any(_covers(labelled, known) and len(known) == len(labels) for known in assets.label_lists)
    ):
        return list(labelled.values())  # a slice of a time series
    aligned = (
        list(labelled.values())
        if is_table and len(labels) == 1 and not assets.label_lists
        else assets.align(name, labelled)
    )
    columns = [_order_by_date(name, column, fixings) for column in aligned]
    if len({len(column) for column in columns}) > 1:
        raise InputError(f"{name}: the assets have different numbers of fixings")
    return [list(row) for row in zip(*columns, strict=True)]


def align_cells(cells: Mapping[str, Any]) -> dict[str, Any]:
    """One trade's cells, with each labelled value replaced by a list in the order of the trade's assets."""
    aligned = dict(cells)
    names = [name for name, value in cells.items() if has_labels(value)]
    if not names:
        return aligned
    assets = AssetOrder(cells)
    fixings = next((value for name, value in cells.items() if fold_name(name) == "fixings"), None)
    for name in names:
        column = fold_name(name)
        if column in ASSET_COLUMNS:
            aligned[name] = assets.align(name, _parse_vector(name, cells[name]) or {})
        elif column == "correlation":
            aligned[name] = _align_correlation(name, _parse_labelled(name, cells[name]) or {}, assets)
        elif column == "pastfixings":
            aligned[name] = _align_past_fixings(
                name, _parse_labelled(name, cells[name]) or {}, assets, fixings
            )
    return aligned
