"""What CuPy's and PyTorch's dense work shares. The inputs follow DensePeer.java."""

from collections.abc import Callable
from types import ModuleType

from formulas import Array, Column
from protocol import Work, repeat

POINTS = 1 << 24
SHIFT = 150


def symmetric(xp: ModuleType, column: Column, order: str, shift: float = 0) -> Array:
    n = int(order)
    noise = column(1, 0, 1, n * n)
    return noise.reshape(n, n) + noise.reshape(n, n).T + shift * xp.diag(xp.ones_like(noise[:n]))


def factor(xp: ModuleType, routine: Callable[[Array], Array], a: Array, power: int = 1) -> Work:
    """The digest is the logarithm of the determinant, from the diagonal of the factors."""
    return repeat(lambda: routine(a), lambda: power * xp.log(abs(routine(a).diagonal())).sum())
