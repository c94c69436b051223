"""SciPy's Matrix Market reader, and formulas in NumPy. Inputs and digests follow Data.java."""

from collections.abc import Callable
from functools import partial

import numpy as np
from protocol import Work, repeat, serve
from scipy.io import mmread


def read(as_csr: bool, path: str) -> Work:
    """It uses every core, and gives unsorted triplets."""
    values = np.empty(0)

    def once() -> None:
        nonlocal values
        matrix = mmread(path, spmatrix=False)
        values = (matrix.tocsr() if as_csr else matrix).data

    return repeat(once, lambda: np.abs(values).sum())


def softplus(x: np.ndarray, out: np.ndarray) -> None:
    np.log(np.add(np.exp(x, out=out), 1, out=out), out=out)


def times_tanh(x: np.ndarray, out: np.ndarray) -> None:
    np.multiply(x, np.tanh(x, out=out), out=out)


def formula(function: Callable[[np.ndarray, np.ndarray], None], length: str) -> Work:
    h = np.arange(1, int(length) + 1, dtype=np.uint32) * 0x9E3779B1
    h = (h ^ h >> 15) * 0x85EBCA77
    x = ((h ^ h >> 13).view(np.int32) * 2.0**-29).astype(np.float32)
    out = np.empty_like(x)
    step = x.size // 4096 | 1
    samples = out[::step][: x.size // step]
    weights = 1.0 + np.arange(samples.size) % 7
    return repeat(lambda: function(x, out), lambda: np.abs(samples + 0.25) @ weights)


serve(
    {
        "read": partial(read, False),
        "read-csr": partial(read, True),
        "softplus": partial(formula, softplus),
        "tanh": partial(formula, times_tanh),
    },
    lambda: None,
)
