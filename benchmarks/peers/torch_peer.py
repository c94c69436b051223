"""The benchmarks' work in PyTorch. Inputs and digests follow Data.java."""

import torch
from protocol import Work, repeat, serve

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


serve({"row-sums": row_sums}, torch.cuda.synchronize)
