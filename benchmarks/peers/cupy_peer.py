"""The benchmarks' work in CuPy. Inputs and digests follow Data.java."""

from collections.abc import Callable
from functools import partial

import cupy as cp
import numpy as np
from cupy import cublas
from cupyx import cusparse
from cupyx.scipy import sparse
from cupyx.scipy.linalg import lu_factor
from cupyx.scipy.sparse import linalg
from cupyx.scipy.special import ndtr, softmax
from dense import POINTS, SHIFT, factor, symmetric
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
from protocol import Work, repeat, serve
from scipy.io import mmread

ALPHAS = [0.001 * (i + 1) for i in range(8)]
TRANSFER_LENGTH = 32 << 20

noise = cp.ElementwiseKernel(
    "int32 seed",
    "int32 out",
    "unsigned h = (i + seed) * 0x9e3779b1u; h = (h ^ h >> 15) * 0x85ebca77u; out = h ^ h >> 13",
)


def integers(length: int, seed: int = 1) -> cp.ndarray:
    return noise(seed, cp.empty(length, cp.int32))


def doubles(length: int, seed: int) -> cp.ndarray:
    return integers(length, seed) * 2.0**-31


def square(order: int, seed: int) -> cp.ndarray:
    return doubles(order * order, seed).reshape(order, order).T


def digest(values: cp.ndarray | np.ndarray) -> float:
    flat = values.T.reshape(-1)
    step = flat.size // 4096 | 1
    samples = cp.asnumpy(flat[::step][: flat.size // step]).astype(np.float64)
    return np.abs(samples + 0.25) @ (1 + np.arange(samples.size) % 7)


def returning(once: Callable[[], cp.ndarray]) -> Work:
    last = [cp.empty(0)]
    return repeat(lambda: last.__setitem__(0, once()), lambda: digest(last[0]))


def poisson3d(side: int) -> sparse.csr_matrix:
    order = side**3
    steps = cp.array([-side * side, -side, -1, 0, 1, side, side * side], cp.int32)
    rows = cp.arange(order, dtype=cp.int32)[:, None]
    edge = cp.where(steps < 0, 0, side - 1)
    stored = (steps == 0) | (rows // cp.maximum(abs(steps), 1) % side != edge)
    offsets = cp.concatenate([cp.zeros(1, cp.int32), stored.sum(axis=1).cumsum().astype(cp.int32)])
    values = cp.broadcast_to(cp.where(steps == 0, 6.0, -1.0), stored.shape)[stored]
    return sparse.csr_matrix((values, (rows + steps)[stored], offsets), shape=(order, order))


def axpy() -> Work:
    x, y = doubles(256, 1), doubles(256, 2)

    def loop(count: int) -> None:
        for i in range(count):
            cublas.axpy(ALPHAS[i & 7], x, y)

    return Work(loop, lambda: digest(y))


def gemv(size: str) -> Work:
    a, x, y = square(int(size), 1), doubles(int(size), 2), cp.zeros(int(size))

    def loop(count: int) -> None:
        for i in range(count):
            cublas.gemv("N", ALPHAS[i & 7], a, x, 0.0, y)

    return Work(loop, lambda: digest(y))


def gemm(size: str) -> Work:
    a, b, c = (square(int(size), seed) for seed in (1, 2, 3))
    return repeat(lambda: cublas.gemm("N", "N", a, b, out=c), lambda: digest(c))


def spmv(side: str) -> Work:
    a = poisson3d(int(side))
    x, y = doubles(a.shape[0], 1), cp.zeros(a.shape[0])
    return repeat(lambda: cusparse.spmv(a, x, y), lambda: digest(y))


def upload() -> Work:
    host, target = doubles(TRANSFER_LENGTH, 1).get(), cp.zeros(TRANSFER_LENGTH)
    return repeat(lambda: target.set(host), lambda: digest(target))


def download() -> Work:
    source, host = doubles(TRANSFER_LENGTH, 1), np.zeros(TRANSFER_LENGTH)
    return repeat(lambda: source.get(out=host), lambda: digest(host))


def allocate() -> Work:
    def loop(count: int) -> None:
        for _ in range(count):
            cp.empty(1 << 17)

    return Work(loop, lambda: 0)


def on_keys(routine: Callable[[cp.ndarray], cp.ndarray], length: str) -> Work:
    return returning(partial(routine, integers(int(length))))


def cg(side: str, steps: str) -> Work:
    a = poisson3d(int(side))
    b = doubles(a.shape[0], 1)
    return returning(lambda: linalg.cg(a, b, rtol=0, maxiter=int(steps))[0])


def solve(path: str, method: str) -> Work:
    host = mmread(path, spmatrix=True).tocsr()
    b = host @ np.ones(host.shape[0])
    x = np.zeros_like(b)
    solvers = {"cg": linalg.cg, "bicgstab": linalg.bicgstab, "gmres": partial(linalg.gmres, restart=30)}
    solver = solvers[method.split("+")[0]]

    def once() -> None:
        a = sparse.csr_matrix(host)
        inverse = jacobi(a) if method.endswith("jacobi") else None
        solver(a, cp.asarray(b), rtol=1e-8, maxiter=10_000, M=inverse)[0].get(out=x)

    return repeat(once, lambda: np.linalg.norm(b - host @ x) <= 1.01e-8 * np.linalg.norm(b))


def model(path: str) -> tuple[sparse.csr_matrix, cp.ndarray, float]:
    """Reads what Model.java writes."""
    with open(path, "rb") as file:
        order, entries = (int(size) for size in np.fromfile(file, count=2))
        tolerance = np.fromfile(file, count=1)[0]
        b, values = (cp.asarray(np.fromfile(file, count=count)) for count in (order, entries))
        offsets, columns = (cp.asarray(np.fromfile(file, np.int32, count)) for count in (order + 1, entries))
    return sparse.csr_matrix((values, columns, offsets), shape=(order, order)), b, tolerance


def jacobi(a: sparse.csr_matrix) -> linalg.LinearOperator:
    inverse = 1 / a.diagonal()
    return linalg.LinearOperator(a.shape, lambda r: inverse * r, dtype=a.dtype)


def solve_model(solver: Callable[..., tuple[cp.ndarray, int]], path: str) -> Work:
    a, b, tolerance = model(path)
    x = cp.zeros_like(b)
    return repeat(
        lambda: cp.copyto(x, solver(a, b, rtol=tolerance, maxiter=20_000, M=jacobi(a))[0]),
        lambda: cp.linalg.norm(b - a @ x) <= 1.1 * tolerance * cp.linalg.norm(b),
    )


def sparse_square(path: str) -> Work:
    a = model(path)[0]
    return returning(lambda: (a @ a).data)


def column(seed: int, mean: float, reach: float, length: int) -> cp.ndarray:
    return integers(length, seed) * (reach * 2.0**-31) + mean


def on_matrix(function: Callable[[cp.ndarray], cp.ndarray]) -> Work:
    x = column(1, 0, 4, MATRIX[0] * MATRIX[1]).astype(cp.float32).reshape(MATRIX)
    return returning(lambda: function(x).ravel())


def top() -> Work:
    x = column(1, 0, 1, LONG_ROWS[0] * LONG_ROWS[1]).astype(cp.float32).reshape(LONG_ROWS)
    cp.get_default_memory_pool().free_all_blocks()
    return returning(lambda: -cp.sort(cp.partition(-x, NEAREST - 1)[:, :NEAREST]).ravel())


def pricing_summary() -> Work:
    items = line_items(
        column,
        lambda seed, bound, length: (integers(length, seed) >> 1 & 0x7FFFFFFF) % bound,
        lambda values: values.astype(cp.int8),
    )
    return returning(lambda: q1(cp, cp.bincount, items))


def svd(order: str) -> Work:
    a = column(1, 0, 1, int(order) ** 2).reshape(int(order), -1)
    return returning(lambda: cp.linalg.svd(a)[1])


def black_scholes() -> Work:
    inputs = options(column)
    return returning(lambda: call_price(cp, ndtr, *inputs))


def eigh(order: str) -> Work:
    a = symmetric(cp, column, order)
    return returning(lambda: cp.linalg.eigh(a)[0])


def transform(routine: Callable[[cp.ndarray], cp.ndarray]) -> Work:
    signal = column(1, 0, 4096, 2 * POINTS).astype(cp.float32).view(cp.complex64)
    return returning(lambda: routine(signal).view(cp.float32))


serve(
    {
        "cholesky": lambda n: factor(cp, cp.linalg.cholesky, symmetric(cp, column, n, SHIFT), 2),
        "lu": lambda n: factor(cp, lambda a: lu_factor(a)[0], symmetric(cp, column, n)),
        "qr": lambda n: factor(cp, lambda a: cp.linalg.qr(a, "raw")[0], symmetric(cp, column, n)),
        "eigh": eigh,
        "svd": svd,
        "fft": partial(transform, cp.fft.fft),
        "ifft": partial(transform, cp.fft.ifft),
        "softmax": partial(on_matrix, partial(softmax, axis=1)),
        "standardise": partial(on_matrix, lambda x: (x - x.mean(0)) / x.std(0)),
        "top": top,
        "q1": pricing_summary,
        "black-scholes": black_scholes,
        "monte-carlo": lambda: returning(lambda: mean_payoff(cp, cp.random.standard_normal(DRAWS))),
        "axpy": axpy,
        "gemv": gemv,
        "gemm": gemm,
        "spmv": spmv,
        "upload": upload,
        "download": download,
        "allocate": allocate,
        "sort": partial(on_keys, cp.sort),
        "scan": partial(on_keys, partial(cp.cumsum, dtype=cp.int32)),
        "reduce": partial(on_keys, partial(cp.sum, dtype=cp.int32)),
        "cg": cg,
        "solve": solve,
        "model-cg": partial(solve_model, linalg.cg),
        "model-bicgstab": partial(solve_model, linalg.bicgstab),
        "square": sparse_square,
    },
    cp.cuda.Device().synchronize,
)
