"""Monte Carlo option pricing on GPUs and CPUs. Keywords are the columns and options of the gpumc command."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection, Mapping
from typing import IO, TYPE_CHECKING

from . import _engine
from ._errors import Error, InputError, RunError, ToleranceError
from ._labels import align_cells
from ._results import BookResults, Device, PiResult, Result, Simulation
from ._tables import Table, index_columns, rows_of
from ._text import text_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = [
    "BookResults",
    "Device",
    "Error",
    "InputError",
    "PiResult",
    "Result",
    "RunError",
    "Simulation",
    "ToleranceError",
    "backend",
    "devices",
    "paths",
    "pi",
    "price",
    "price_book",
    "simulate",
]
__version__ = _engine.VERSION
backend = _engine.BACKEND

_OPTIONS = frozenset(_engine.option_names())
_BYTES_A_BATCH = 1 << 23


def _option_texts(options: Mapping[str, object]) -> dict[str, str]:
    if not isinstance(options.get("market"), str | bytes | os.PathLike | None):
        raise InputError("market takes the name of a JSON file; json.dump writes one from a dict")
    # The engine reads the market file at once, so it needs date_order first.
    names = sorted(options, key=lambda name: name != "date_order")
    return {name: text_of(name, options[name], ",") for name in names if options[name] is not None}


def _one_trade(inputs: Mapping[str, object]) -> tuple[_engine._Book, dict[str, str]]:
    book = _engine.new_book()
    cells = align_cells({name: value for name, value in inputs.items() if name not in _OPTIONS})
    _engine.add_trade(book, {name: text_of(name, value) for name, value in cells.items()})
    return book, _option_texts({name: value for name, value in inputs.items() if name in _OPTIONS})


def _result(row: _engine._Row, trade_id: str, device: str, kept: dict[str, str]) -> Result:
    greeks = {}
    for name, value, error in row[8]:
        greeks[name] = value
        greeks[name + "_se"] = error
    return Result(trade_id, *row[1:8], device, row[0] or None, greeks, kept)


def _price(
    book: _engine._Book, options: dict[str, str], keep_going: bool, labels: Collection[str] = ()
) -> BookResults:
    """`labels` are columns that no trade need use, and that are not copied to the results."""
    keep = [name.strip() for name in options.get("keep", "").split(",") if name.strip()]
    if labels:
        options = options | {"keep": ",".join([*keep, *labels])}
    status, error, rows, total, underlyings, device, seed, seconds, notes, omitted = _engine.price(
        book, options
    )
    text = _engine.cell_text
    kept = {name: name.encode(errors="surrogateescape") for name in keep}
    results = [
        _result(row, text(book, i, b"id"), device, {name: text(book, i, key) for name, key in kept.items()})
        for i, row in enumerate(rows)
    ]
    priced = BookResults(
        results,
        _result(total, "", device, {}),
        underlyings,
        device,
        seed,
        seconds,
        notes.splitlines(),
        omitted,
    )
    if omitted:
        priced.total.partial = True
        priced.total.failure = f"the total is partial: no price for {omitted} of {len(results)} trades"
    if status and keep_going:
        warnings.warn(error, RuntimeWarning, stacklevel=3)
    elif status:
        failure = ToleranceError(error) if status == _engine.MISSED_TOLERANCE else RunError(error)
        failure.results = priced
        raise failure
    return priced


def price(**inputs: object) -> Result:
    """Prices one trade, such as price(payoff="european", type="call", spot=100, ..., rel_tol=1e-4)."""
    priced = _price(*_one_trade(inputs), keep_going=False)
    for note in priced.notes:
        warnings.warn(note, stacklevel=2)
    return priced.results[0]


def price_book(
    book: str | os.PathLike[str] | IO[str] | IO[bytes] | Table,
    *,
    keep_going: bool = False,
    sheet: str | None = None,
    **options: object,
) -> BookResults:
    """Prices a CSV or .xlsx file, by name or open, or a table of columns such as a dict or a pandas frame.

    With keep_going, trades that fail have a `failure`, and there is a warning instead of an exception.
    """
    texts = _option_texts(options | {"keep_going": keep_going})
    trades = _engine.new_book()
    if isinstance(book, str | os.PathLike):
        _engine.read_book(trades, os.fsencode(book), sheet)
    elif hasattr(book, "items"):
        if sheet is not None:
            raise InputError("sheet applies to an .xlsx file, not to a table")
        for cells in rows_of(book):
            _engine.add_trade(trades, cells)
    elif hasattr(book, "read"):
        content = book.read()
        name = os.fsencode(str(getattr(book, "name", "book")))
        _engine.read_book(
            trades,
            name,
            sheet,
            content.encode(errors="surrogateescape") if isinstance(content, str) else content,
        )
    else:
        raise TypeError(f"a book is a file or a table of columns, not {type(book).__name__}")
    return _price(trades, texts, keep_going, index_columns(book))


def simulate(paths: int, *, first: int = 0, **inputs: object) -> Simulation:
    """Independent paths of one trade, with their times and payoffs. `steps` asks for more times."""
    import numpy as np

    if paths < 1 or paths % 1 or not 0 <= first < 2**63:
        raise InputError("paths must be a whole number from 1, and first one from 0 to below 2^63")
    count = int(paths)
    book, options = _one_trade(inputs)
    assets, times, path, _ = _engine.simulate(book, options, first, 1)
    shape = (len(times) // 8, assets)
    result = Simulation(np.frombuffer(times).copy(), np.empty((count, *shape)), np.empty(count))
    # Batches keep a second copy small, and let Ctrl-C in.
    batch = max(1, _BYTES_A_BATCH // len(path))
    for start in range(0, count, batch):
        _, _, prices, payoffs = _engine.simulate(book, options, first + start, min(batch, count - start))
        result.prices[start : start + batch] = np.frombuffer(prices).reshape(-1, *shape)
        result.payoffs[start : start + batch] = np.frombuffer(payoffs)
    return result


def paths(paths: int, *, first: int = 0, **inputs: object) -> NDArray[np.float64]:
    """The prices of `simulate`, indexed by path, time and asset."""
    return simulate(paths, first=first, **inputs).prices


def pi(method: str = "random", samples: float | None = None, **options: object) -> PiResult:
    """Estimates pi by "random" points, "sobol" points or the "midpoint" rule."""
    try:
        return PiResult(*_engine.pi(method, _option_texts({"paths": samples} | options)))
    except InputError as error:
        raise InputError(str(error).replace("--paths", "samples")) from None


def devices() -> list[Device]:
    """The CPU, then each GPU."""
    return [
        Device(str(place - 1) if place else "cpu", *facts) for place, facts in enumerate(_engine.devices())
    ]
