"""The benchmarks' work in PyTorch. Inputs and digests follow Data.java."""

from collections.abc import Callable

import torch
from dense import POINTS, SHIFT, factor, symmetric
from formulas import (
    DRAWS,
    LINE_ITEMS,
    LONG_ROWS,
    MATRIX,
    NEAREST,
    ROWS,
    call_price,
    line_items,
    mean_payoff,
    options,
    q1,
)
from protocol import Work, repeat, serve
from torch_jobs import jit, open_job

WORD = 0xFFFFFFFF
ROW_SUM_FLOATS = 1 << 26


def integers(length: int, seed: int = 1) -> torch.Tensor:
    h = (torch.arange(length, device="cuda") + seed) * 0x9E3779B1 & WORD
    h = (h ^ h >> 15) * 0x85EBCA77 & WORD
    return (h ^ h >> 13).int()


def digest(values: torch.Tensor) -> float:
    step = len(values) // 4096 | 1
    samples = values[::step][: len(values) // step].double().cpu()
    return float(((samples + 0.25).abs() * (1 + torch.arange(len(samples)) % 7)).sum())


def row_sums(width: str) -> Work:
    rows = (integers(ROW_SUM_FLOATS) > 0).float().reshape(-1, int(width))
    out = rows.new_empty(len(rows))
    return repeat(lambda: torch.sum(rows, 1, out=out), lambda: digest(out))


def column(seed: int, mean: float, reach: float, length: int) -> torch.Tensor:
    return integers(length, seed).double() * (reach * 2.0**-31) + mean


def floats(seed: int, reach: float, rows: int, cols: int) -> torch.Tensor:
    values = column(seed, 0, reach, rows * cols).float().reshape(rows, cols)
    torch.cuda.empty_cache()
    return values


def whole(seed: int, bound: int, length: int) -> torch.Tensor:
    return (integers(length, seed) >> 1 & 0x7FFFFFFF) % bound


def job(function: Callable[..., torch.Tensor], *inputs: torch.Tensor) -> Work:
    last, fast = [torch.empty(0)], jit(function)
    return repeat(lambda: last.__setitem__(0, fast(*inputs)), lambda: digest(last[0].flatten()))


def standardise(x: torch.Tensor) -> torch.Tensor:
    deviation, mean = torch.std_mean(x, 0, correction=0)
    return (x - mean) / deviation


def groups(count: str) -> Work:
    return job(
        lambda index, values: values.new_zeros(int(count)).index_add_(0, index, values),
        whole(2, int(count), ROWS),
        column(1, 1, 1, ROWS),
    )


def nearest(points: torch.Tensor, queries: torch.Tensor) -> torch.Tensor:
    distances = torch.addmm((points * points).sum(1), queries, points.T, alpha=-2)
    return distances.topk(NEAREST, largest=False).values


def pricing_summary() -> Work:
    items = line_items(column, whole, torch.Tensor.char)
    return job(lambda: q1(torch, lambda group, each: torch.bincount(group, each).double(), items))


def q6() -> Work:
    date, discount = whole(1, 2500, LINE_ITEMS), column(6, 0.05, 0.05, LINE_ITEMS)
    quantity, price = column(4, 25, 24, LINE_ITEMS), column(5, 1000, 900, LINE_ITEMS)

    def query() -> torch.Tensor:
        rows = (date >= 365) & (date < 730) & (discount >= 0.05) & (discount <= 0.07)
        chosen = (rows & (quantity < 24)).nonzero().squeeze(1)
        return price[chosen] @ discount[chosen]

    return job(query)


def transform(routine: Callable[[torch.Tensor], torch.Tensor]) -> Work:
    signal = torch.view_as_complex(floats(1, 4096, POINTS, 2))
    return job(lambda: torch.view_as_real(routine(signal)))


def ridge(features: str) -> Work:
    x, y = floats(1, 1, 100_000, int(features)), floats(1 << 29, 300, 100_000, 1)

    def fit() -> torch.Tensor:
        gram = x.T @ x
        gram.diagonal().add_(1)
        return torch.cholesky_solve(x.T @ y, torch.linalg.cholesky(gram))

    return job(fit)


def network() -> Work:
    x = floats(1, 1, 16_384, 1024).bfloat16()
    first = floats(1 << 26, 0.05, 4096, 1024).bfloat16(), floats(2, 1, 1, 4096)[0].bfloat16()
    second = floats(1 << 27, 0.05, 1024, 4096).bfloat16(), floats(3, 1, 1, 1024)[0].bfloat16()
    linear = torch.nn.functional.linear
    return job(lambda: linear(linear(x, *first).relu_(), *second))


def long_row() -> Work:
    count = 30_000 + 19_999 * 250
    at, row = torch.arange(count, device="cuda").int(), torch.arange(20_001, device="cuda").int()
    a = torch.sparse_csr_tensor(
        torch.where(row == 0, 0, (row - 1) * 250 + 30_000),
        torch.where(at < 30_000, 3 * at, at % 250 * 400 + whole(2, 400, count)),
        column(3, 0, 1, count).float(),
        (20_000, 100_000),
    )
    return job(torch.sparse.mm, a, floats(1, 1, 100_000, 1024))


def double_buffers() -> Work:
    buffers = [floats(1, 1, 4096, 4096) for _ in range(2)]
    source, b = buffers[0].cpu().pin_memory(), floats(1 << 26, 1, 4096, 1792)
    out = buffers[0] @ b
    copies, work = torch.cuda.Stream(), torch.cuda.current_stream()
    used = [work.record_event() for _ in buffers]

    def once() -> None:
        for i in range(16):
            with torch.cuda.stream(copies):
                copies.wait_event(used[i % 2])
                buffers[i % 2].copy_(source, non_blocking=True)
            work.wait_stream(copies)
            torch.mm(buffers[i % 2], b, out=out)
            used[i % 2].record(work)

    return repeat(once, lambda: digest(out.flatten()))


serve(
    {
        "cholesky": lambda n: factor(
            torch, torch.linalg.cholesky, symmetric(torch, column, n, SHIFT), 2
        ),
        "lu": lambda n: factor(
            torch, lambda a: torch.linalg.lu_factor(a)[0], symmetric(torch, column, n)
        ),
        "qr": lambda n: factor(torch, lambda a: torch.geqrf(a)[0], symmetric(torch, column, n)),
        "eigh": lambda n: job(lambda a: torch.linalg.eigh(a)[0], symmetric(torch, column, n)),
        "svd": lambda n: job(
            lambda a: torch.linalg.svd(a)[1], column(1, 0, 1, int(n) ** 2).reshape(int(n), -1)
        ),
        "fft": lambda: transform(torch.fft.fft),
        "ifft": lambda: transform(torch.fft.ifft),
        "ridge": ridge,
        "network": network,
        "row-sums": row_sums,
        "softmax": lambda: job(lambda x: x.softmax(1), floats(1, 4, *MATRIX)),
        "standardise": lambda: job(standardise, floats(1, 4, *MATRIX)),
        "top": lambda: job(lambda x: x.topk(NEAREST).values, floats(1, 1, *LONG_ROWS)),
        "black-scholes": lambda: job(
            lambda *inputs: call_price(torch, torch.special.ndtr, *inputs), *options(column)
        ),
        "monte-carlo": lambda: job(
            lambda: mean_payoff(torch, torch.randn(DRAWS, dtype=torch.float64, device="cuda"))
        ),
        "groups": groups,
        "bincount": lambda count: job(
            torch.bincount, whole(2, int(count), ROWS), column(1, 1, 1, ROWS)
        ),
        "nearest": lambda: job(
            nearest, floats(1, 1, 1_000_000, 128), floats(1 << 29, 1, 1024, 128)
        ),
        "q1": pricing_summary,
        "q6": q6,
        "long-row": long_row,
        "rising": lambda: job(
            lambda x: x.topk(256).values, torch.arange(100_000_000, device="cuda").int()
        ),
        "double-buffers": double_buffers,
        "job": open_job,
    },
    torch.cuda.synchronize,
)
