"""The benchmarks' whole jobs in JAX, each under jit. Inputs and digests follow Data.java."""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from formulas import DRAWS, MATRIX, call_price, mean_payoff, options
from jax.scipy.special import ndtr
from protocol import Work, repeat, serve

jax.config.update("jax_enable_x64", True)
last: list[jax.Array] = []


@partial(jax.jit, static_argnums=3)
def column(seed: int, mean: float, reach: float, length: int) -> jax.Array:
    h = (jnp.arange(length) + seed).astype(jnp.uint32) * np.uint32(0x9E3779B1)
    h = (h ^ h >> 15) * np.uint32(0x85EBCA77)
    return (h ^ h >> 13).astype(jnp.int32).astype(jnp.float64) * (reach * 2.0**-31) + mean


def matrix() -> jax.Array:
    return column(1, 0.0, 4.0, MATRIX[0] * MATRIX[1]).astype(jnp.float32).reshape(MATRIX)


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
        "black-scholes": lambda: jitted(partial(call_price, jnp, ndtr), *options(column)),
        "monte-carlo": lambda: jitted(
            lambda key: mean_payoff(jnp, jax.random.normal(key, (DRAWS,), jnp.float64)),
            jax.random.key(42),
        ),
    },
    wait,
)
