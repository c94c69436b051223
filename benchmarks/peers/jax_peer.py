"""The benchmarks' whole jobs in JAX, each under jit. Inputs and digests follow Data.java."""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from formulas import (
    DRAWS,
    LONG_ROWS,
    MATRIX,
    NEAREST,
    call_price,
    line_items,
    mean_payoff,
    options,
    q1,
)
from jax.scipy.special import ndtr
from protocol import Work, repeat, serve

jax.config.update("jax_enable_x64", True)
last: list[jax.Array] = []


def integers(seed: int, length: int) -> jax.Array:
    h = (jnp.arange(length) + seed).astype(jnp.uint32) * np.uint32(0x9E3779B1)
    h = (h ^ h >> 15) * np.uint32(0x85EBCA77)
    return h ^ h >> 13


@partial(jax.jit, static_argnums=3)
def column(seed: int, mean: float, reach: float, length: int) -> jax.Array:
    return integers(seed, length).astype(jnp.int32).astype(jnp.float64) * (reach * 2.0**-31) + mean


@partial(jax.jit, static_argnums=2)
def whole(seed: int, bound: int, length: int) -> jax.Array:
    return (integers(seed, length) >> 1).astype(jnp.int32) % bound


@partial(jax.jit, static_argnums=1)
def matrix(reach: float = 4.0, shape: tuple[int, int] = MATRIX) -> jax.Array:
    return column(1, 0.0, reach, shape[0] * shape[1]).astype(jnp.float32).reshape(shape)


def masked_sums(group: jax.Array, weights: jax.Array | None) -> jax.Array:
    """XLA fuses these reductions, where a bincount would take atomic additions."""
    addends = 1.0 if weights is None else weights
    return jnp.stack([jnp.where(group == each, addends, 0.0).sum() for each in range(6)])


def digest() -> float:
    flat = last[0].reshape(-1)
    step = flat.size // 4096 | 1
    samples = np.asarray(flat[::step][: flat.size // step], np.float64)
    return float(np.abs(samples + 0.25) @ (1 + np.arange(samples.size) % 7))


def jitted(function: Callable[..., jax.Array], *inputs: jax.Array) -> Work:
    compiled = jax.jit(function)
    return repeat(lambda: last.__setitem__(slice(None), [compiled(*inputs)]), digest)


def wait() -> None:
    jax.block_until_ready(last)


serve(
    {
        "softmax": lambda: jitted(jax.nn.softmax, matrix()),
        "standardise": lambda: jitted(lambda x: (x - x.mean(0)) / x.std(0), matrix()),
        "top": lambda: jitted(lambda x: jax.lax.top_k(x, NEAREST)[0], matrix(1.0, LONG_ROWS)),
        "q1": lambda: jitted(
            lambda *items: q1(jnp, masked_sums, items),
            *line_items(column, whole, lambda values: values.astype(jnp.int8)),
        ),
        "svd": lambda n: jitted(
            lambda a: jnp.linalg.svd(a)[1], column(1, 0.0, 1.0, int(n) ** 2).reshape(int(n), -1)
        ),
        "black-scholes": lambda: jitted(partial(call_price, jnp, ndtr), *options(column)),
        "monte-carlo": lambda: jitted(
            lambda key: mean_payoff(jnp, jax.random.normal(key, (DRAWS,), jnp.float64)),
            jax.random.key(42),
        ),
    },
    wait,
)
