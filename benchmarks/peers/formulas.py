"""What the array libraries' whole jobs share. The inputs follow FormulaPeer.java."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

MATRIX = (65_536, 1024)
ROWS = 50_000_000
DRAWS = 200_000_000
LINE_ITEMS = 60_000_000
LONG_ROWS = (1000, 1_000_000)
NEAREST = 10
RATE, SIGMA = 0.02, 0.3

Array = Any
Column = Callable[[int, float, float, int], Array]
Whole = Callable[[int, int, int], Array]


def options(column: Column) -> tuple[Array, Array, Array]:
    return column(1, 100, 20, ROWS), column(2, 100, 20, ROWS), column(3, 1.25, 1, ROWS)


def call_price(
    xp: ModuleType, cdf: Callable[[Array], Array], spot: Array, strike: Array, years: Array
) -> Array:
    spread = SIGMA * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (RATE + SIGMA * SIGMA / 2) * years) / spread
    return spot * cdf(d1) - strike * xp.exp(-RATE * years) * cdf(d1 - spread)


def line_items(column: Column, whole: Whole, byte: Callable[[Array], Array]) -> tuple[Array, ...]:
    """Date, flag, status, quantity, price, discount and tax."""
    return (
        whole(1, 2500, LINE_ITEMS),
        byte(whole(2, 3, LINE_ITEMS)),
        byte(whole(3, 2, LINE_ITEMS)),
        column(4, 25, 24, LINE_ITEMS),
        column(5, 1000, 900, LINE_ITEMS),
        column(6, 0.05, 0.05, LINE_ITEMS),
        column(7, 0.04, 0.04, LINE_ITEMS),
    )


def q1(xp: ModuleType, sums: Callable[[Array, Array], Array], items: tuple[Array, ...]) -> Array:
    """`sums` adds up weights by group, and counts where they are None."""
    date, flag, status, quantity, price, discount, tax = items
    group = xp.where(date <= 2400, 2 * flag + status, 6)
    net = price * (1 - discount)
    weights = (quantity, price, discount, net, net * (1 + tax), None)
    return xp.stack([sums(group, each)[:6] for each in weights]).reshape(-1)


def mean_payoff(xp: ModuleType, z: Array) -> Array:
    return xp.clip(xp.exp(0.3 * z) - 1, 0, None).mean().reshape(1)
