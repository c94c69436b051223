"""What the array libraries' whole jobs share. The inputs follow FormulaPeer.java."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

MATRIX = (65_536, 1024)
ROWS = 50_000_000
DRAWS = 200_000_000
RATE, SIGMA = 0.02, 0.3

Array = Any
Column = Callable[[int, float, float, int], Array]


def options(column: Column) -> tuple[Array, Array, Array]:
    return column(1, 100, 20, ROWS), column(2, 100, 20, ROWS), column(3, 1.25, 1, ROWS)


def call_price(
    xp: ModuleType, cdf: Callable[[Array], Array], spot: Array, strike: Array, years: Array
) -> Array:
    spread = SIGMA * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (RATE + SIGMA * SIGMA / 2) * years) / spread
    return spot * cdf(d1) - strike * xp.exp(-RATE * years) * cdf(d1 - spread)


def mean_payoff(xp: ModuleType, z: Array) -> Array:
    return xp.clip(xp.exp(0.3 * z) - 1, 0, None).mean().reshape(1)
