"""job_data.py FOLDER: writes the inputs of the jobs, the same at each run."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.random import Generator

Arrays = dict[str, np.ndarray]


def normal(rng: Generator, *shape: int) -> np.ndarray:
    return rng.standard_normal(shape, dtype=np.float32)


def als(rng: Generator) -> Arrays:
    users, items, draws = 100_000, 20_000, 5_000_000
    popular = (items * rng.random(draws) ** 2).astype(np.int64)
    cells = np.sort(rng.integers(users, size=draws) * items + popular)
    user, item = np.divmod(cells[np.diff(cells, prepend=-1) > 0], items)
    taste = np.einsum("ij,ij->i", normal(rng, users, 2)[user], normal(rng, items, 2)[item])
    return {
        "als_user": user.astype(np.int32),
        "als_item": item.astype(np.int32),
        "als_rating": taste + 0.3 * normal(rng, len(user)),
        "als_v": 0.3 * normal(rng, items, 32),
    }


def block(rng: Generator) -> Arrays:
    width = 1024
    arrays = {"x": normal(rng, 8, 1024, width), "g1": normal(rng, width), "g2": normal(rng, width)}
    for name, outputs, inputs in ("qkv", 3, 1), ("o", 1, 1), ("1", 4, 1), ("2", 1, 4):
        arrays["w" + name] = normal(rng, outputs * width, inputs * width) / (inputs * width) ** 0.5
        arrays["b" + name] = normal(rng, outputs * width) / (outputs * width) ** 0.5
    return {"block_" + name: values for name, values in arrays.items()}


def join(rng: Generator) -> Arrays:
    orders, customers = 20_000_000, 2_000_000
    keys = rng.integers(-(2**62), 2**62, customers * 11 // 10)
    accounts = rng.integers(-(2**62), 2**62, customers // 20)
    return {
        "c_id": keys[:customers],
        "c_account": rng.choice(accounts, customers),
        "o_key": rng.choice(keys, orders),
        "o_amount": rng.random(orders),
        "o_day": rng.integers(365, size=orders, dtype=np.int32),
    }


def mlp(rng: Generator) -> Arrays:
    labels = rng.integers(10, size=51_200)
    epochs = [rng.permutation(len(labels)) for _ in range(3)]
    return {
        "mlp_x": normal(rng, len(labels), 784) + 0.1 * normal(rng, 10, 784)[labels],
        "mlp_y": labels,
        "mlp_order": np.reshape(epochs, (-1, 256)),
        "mlp_w1": normal(rng, 784, 256) / 28,
        "mlp_b1": np.zeros((1, 256), np.float32),
        "mlp_w2": normal(rng, 256, 10) / 16,
        "mlp_b2": np.zeros((1, 10), np.float32),
    }


def search(rng: Generator) -> Arrays:
    # Random signs and fractions under one exponent are far quicker to make than normal numbers.
    bits = rng.bit_generator.random_raw(1 << 27).view(np.uint16)
    bits &= 0x87FF
    bits |= 0x3000
    return {
        "embeddings": bits.view(np.float16).reshape(-1, 256),
        "queries": normal(rng, 1024, 256).astype(np.float16),
    }


def small_jobs(rng: Generator) -> Arrays:
    returns = rng.normal(0, 0.01, (2520, 4000))
    return {
        "panel": np.where(rng.random(returns.shape) < 0.05, np.nan, returns),
        "gmm_x": normal(rng, 1_000_000, 16) + np.tile(2 * normal(rng, 16, 16), (62_500, 1)),
        "kalman_z": (np.arange(300_000.0) % 17).reshape(-1, 3, 1),
        "paths": np.array([4_000_000]),
        "bodies": normal(rng, 16_384, 3),
        "image": rng.random((4096, 4096), np.float32),
    }


def cliffs(rng: Generator) -> Arrays:
    rows = 1 << 19
    return {"cliffs": rng.random(128 * rows, np.float32), "cliffs_ids": rng.integers(rows, size=rows)}


def write(maker: Callable[[Generator], Arrays]) -> None:
    for name, values in maker(np.random.default_rng(1)).items():
        np.save(folder / name, values)


folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
with ThreadPoolExecutor() as pool:
    list(pool.map(write, (search, als, block, join, mlp, small_jobs, cliffs)))
(folder / "written").touch()
