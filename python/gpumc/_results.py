"""What the functions return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar, cast, overload

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")


class _Greek(Generic[T]):
    """Shows an entry of `greeks` as an attribute."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Result | None, owner: type) -> T:
        if result is None or self.name not in result.greeks:
            raise AttributeError(f"this result has no {self.name}; price with greeks=True")
        return cast("T", result.greeks[self.name])


@dataclass(slots=True)
class Result:
    """One trade's figures. A figure that does not exist is NaN."""

    id: str
    price: float
    std_error: float
    bias: float
    paths: int
    steps: int
    sampler: str | None
    precision: str | None
    device: str
    failure: str | None
    greeks: dict[str, float | tuple[float, ...]]
    kept: dict[str, str]
    partial: bool = False  # true for a total that omits trades with no price

    delta = _Greek[tuple[float, ...]]()
    delta_se = _Greek[tuple[float, ...]]()
    gamma = _Greek[tuple[float, ...]]()
    gamma_se = _Greek[tuple[float, ...]]()
    vega = _Greek[tuple[float, ...]]()
    vega_se = _Greek[tuple[float, ...]]()
    rho = _Greek[float]()
    rho_se = _Greek[float]()
    theta = _Greek[float]()
    theta_se = _Greek[float]()


@dataclass(slots=True)
class BookResults(Sequence[Result]):
    """One result a trade, in the book's order. The lists in `total` follow `underlyings`."""

    results: list[Result]
    total: Result
    underlyings: tuple[str, ...]
    device: str
    seed: int
    seconds: float
    notes: list[str]
    omitted_count: int

    def __len__(self) -> int:
        return len(self.results)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        return self.results[index]

    def columns(self) -> dict[str, list[object]]:
        """The columns of the command's CSV, as pandas.DataFrame takes them."""
        figures: dict[str, list[object]] = {
            name: [getattr(row, name) for row in self.results]
            for name in ("price", "std_error", "paths", "bias")
        }
        for name in dict.fromkeys(name for row in self.results for name in row.greeks):
            figures[name] = [row.greeks.get(name) for row in self.results]
        texts: dict[str, list[object]] = {"id": [row.id for row in self.results]}
        for name in self.results[0].kept if self.results else ():
            if name in figures:
                raise ValueError(
                    f"the kept column '{name}' has the name of a result; read it from each row's .kept"
                )
            texts[name] = [row.kept[name] for row in self.results]
        return texts | figures


@dataclass(slots=True)
class Simulation:
    """times[time], prices[path, time, asset], and payoffs[path], discounted and for one unit."""

    times: NDArray[np.float64]
    prices: NDArray[np.float64]
    payoffs: NDArray[np.float64]


@dataclass(slots=True)
class PiResult:
    estimate: float
    std_error: float
    samples: int
    seconds: float
    device: str


@dataclass(slots=True)
class Device:
    """`device` is what the option of that name takes."""

    device: str
    name: str
    architecture: str
    processors: int
    memory_bytes: int
