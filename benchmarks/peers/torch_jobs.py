"""The twins of dev.culebra.benchmarks.jobs, in PyTorch."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from protocol import Work, repeat
from torch import Tensor

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WINDOW = 60

Run = Callable[[], Tensor | Sequence[Tensor]]


def jit(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles only in the peer that stands for compiled PyTorch."""
    return torch.compile(function, dynamic=False) if "COMPILED" in os.environ else function


def bound(function: Callable[..., Any], *inputs: Tensor) -> Run:
    fast = jit(function)
    return lambda: fast(*inputs)


def load(folder: Path, name: str) -> Tensor:
    return torch.from_numpy(np.load(folder / f"{name}.npy")).to(DEVICE)


def heston(folder: Path, _: str) -> Run:
    paths, dt = int(load(folder, "paths")), 1 / 252

    @jit
    def step(x: Tensor, v: Tensor, total: Tensor, peak: Tensor) -> list[Tensor]:
        z1 = torch.randn_like(x)
        z2 = -0.7 * z1 + math.sqrt(0.51) * torch.randn_like(x)
        variance = v.relu()
        spread = (variance * dt).sqrt()
        x = x + (0.03 - 0.5 * variance) * dt + spread * z1
        return [x, v + (0.04 - variance) * 2 * dt + 0.3 * spread * z2, total + x.exp(), peak.max(x)]

    def run() -> Tensor:
        state = [torch.full((paths,), start, device=DEVICE) for start in (0.0, 0.04, 0.0, 0.0)]
        for _ in range(252):
            state = step(*state)
        payoff = (state[2] / 252 - 1).relu() * (state[3] < math.log(1.3))
        return payoff.mean() * 100 * math.exp(-0.03)

    return run


def kalman(folder: Path, _: str) -> Run:
    z = load(folder, "kalman_z")
    eye = torch.eye(6).to(z)
    f, h = eye + torch.diag(z.new_full((3,), 0.1), 3), eye[:3]

    @jit
    def step(mean: Tensor, covariance: Tensor) -> tuple[Tensor, Tensor]:
        x = f @ mean
        spread = f @ covariance @ f.T + 0.01 * eye
        seen = h @ spread
        gain = torch.linalg.solve_ex(seen @ h.T + 0.5 * eye[:3, :3], seen).result.mT
        return x + gain @ (z - h @ x), spread - gain @ seen

    def run() -> Tensor:
        state = z.new_zeros(len(z), 6, 1), eye.repeat(len(z), 1, 1)
        for _ in range(10):
            state = step(*state)
        return state[0]

    return run


def nbody(folder: Path, _: str) -> Run:
    def accelerations(bodies: Tensor) -> Tensor:
        gap = bodies - bodies[:, None]
        square = (gap * gap).sum(2, keepdim=True) + 0.01
        return (gap / (square * square.sqrt())).sum(1)

    return bound(accelerations, load(folder, "bodies"))


def stencil(folder: Path, form: str) -> Run:
    image = load(folder, "image")

    def smooth(a: Tensor) -> Any:
        taps = [(i, j) for i in range(5) for j in range(5)]
        return sum(a[i : i - 4 or None, j : j - 4 or None] * ((5 * i + j + 1) / 625) for i, j in taps)

    @jit
    def heat(a: Tensor, b: Tensor) -> None:
        around = a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]
        b[1:-1, 1:-1] = 0.2 * a[1:-1, 1:-1] + 0.2 * around

    def run() -> Tensor:
        both = image.clone(), image.clone()
        for step in range(100):
            heat(both[step % 2], both[1 - step % 2])
        return both[0]

    return bound(smooth, image) if form == "filter" else run


def gmm(folder: Path, _: str) -> Run:
    x = load(folder, "gmm_x")[:, None]

    @jit
    def step(mean: Tensor, variance: Tensor, weight: Tensor) -> list[Tensor]:
        distance = ((x - mean) ** 2 / variance).sum(2)
        density = -0.5 * (distance + variance.log().sum(1)) + weight.log()
        total = density.logsumexp(1, keepdim=True)
        share = (density - total).exp()[:, :, None]
        size = share.sum(0)
        mean = (share * x).sum(0) / size
        variance = (share * (x - mean) ** 2).sum(0) / size + 1e-6
        return [mean, variance, size[:, 0] / len(x), total.mean()]

    def run() -> Tensor:
        state = [x[:16, 0].clone(), x.new_ones(16, 16), x.new_full((16,), 1 / 16)]
        for _ in range(10):
            state = step(*state[:3])
        return state[3]

    return run


def panel(folder: Path, form: str) -> Run:
    returns = load(folder, "panel")
    shares = returns.new_tensor([0.05, 0.5, 0.95])

    def ranks(x: Tensor) -> Tensor:
        rank = x.argsort(dim=1, stable=True).argsort(1)
        return x.where(x.isnan(), rank.double() / x.isfinite().sum(1, keepdim=True))

    def deviation(x: Tensor) -> Tensor:
        totals = (terms.cumsum(0) for terms in (x.isfinite().double(), x.nan_to_num(), x.nan_to_num() ** 2))
        count, sums, squares = (total[WINDOW:] - total[:-WINDOW] for total in totals)
        return ((squares - sums**2 / count) / (count - 1)).sqrt()

    def drawdown(x: Tensor) -> Tensor:
        level = x.nan_to_num().cumsum(0)
        return (level.cummax(0).values - level).amax(0)

    def covariance(x: Tensor) -> Tensor:
        zeroed, known = x.nan_to_num(), x.isfinite().double()
        sums, count = zeroed.T @ known, known.T @ known
        return (zeroed.T @ zeroed - sums * sums.T / count) / (count - 1)

    day = jit(lambda before, now: before.where(now.isnan(), 0.94 * before + 0.06 * now * now))

    def average() -> Tensor:
        days = [torch.zeros_like(returns[0])]
        for now in returns[1:]:
            days.append(day(days[-1], now))
        return torch.stack(days)

    parts: dict[str, Callable[[], Any]] = {
        "quantiles": bound(lambda x: x.nanquantile(shares, dim=1), returns),
        "maximum": bound(lambda x: x.nan_to_num(-math.inf).unfold(0, WINDOW, 1).amax(2), returns),
        "average": average,
    } | {part.__name__: bound(part, returns) for part in (ranks, deviation, drawdown, covariance)}
    return lambda: [part() for name, part in parts.items() if form in ("whole", name)]


def join(folder: Path, _: str) -> Run:
    def totals(customer: Tensor, amount: Tensor, day: Tensor, ids: Tensor, account: Tensor) -> Tensor:
        kept = (day >= 100) & (amount > 0.2)
        customer, amount = customer[kept], amount[kept]
        ids, order = ids.sort()
        place = torch.searchsorted(ids, customer).clamp(max=len(ids) - 1)
        found = ids[place] == customer
        accounts, codes = account[order].unique(return_inverse=True)
        group, amount = codes[place[found]], amount[found]
        zeros = amount.new_zeros(len(accounts))
        sums, maxima = zeros.index_add(0, group, amount), zeros.scatter_reduce(0, group, amount, "amax")
        return (sums + maxima + group.bincount(minlength=len(accounts))).sum()

    names = "o_key", "o_amount", "o_day", "c_id", "c_account"
    return bound(totals, *(load(folder, name) for name in names))


def als(folder: Path, _: str) -> Run:
    start, rating = load(folder, "als_v"), load(folder, "als_rating")
    cells = torch.stack([load(folder, "als_user"), load(folder, "als_item")])
    eye = torch.eye(start.shape[1], device=DEVICE)

    def both(values: Tensor) -> list[Tensor]:
        return [torch.sparse_coo_tensor(at, values).coalesce().to_sparse_csr() for at in (cells, cells.flip(0))]

    ratings, rated = both(rating), both(torch.ones_like(rating))
    outer = jit(lambda factors: (factors[:, :, None] * factors[:, None]).flatten(1))
    solve = jit(lambda grams, sides: torch.linalg.solve(grams.view(-1, *eye.shape) + eye, sides))

    def run() -> Tensor:
        factors = start
        for half in range(6):
            factors = solve(rated[half % 2] @ outer(factors), ratings[half % 2] @ factors)
        return factors

    return run


def block(folder: Path, _: str) -> Run:
    names = ["x", "g1", "g2", "wqkv", "bqkv", "wo", "bo", "w1", "b1", "w2", "b2"]
    w = {name: load(folder, "block_" + name).bfloat16() for name in names}

    def linear(x: Tensor, name: str) -> Tensor:
        return F.linear(x, w["w" + name], w["b" + name])

    def forward(x: Tensor) -> Tensor:
        heads = linear(F.layer_norm(x, x.shape[2:], w["g1"]), "qkv").unflatten(2, (3, -1, 64))
        mixed = F.scaled_dot_product_attention(*heads.permute(2, 0, 3, 1, 4), is_causal=True)
        x = x + linear(mixed.transpose(1, 2).flatten(2), "o")
        return x + linear(F.gelu(linear(F.layer_norm(x, x.shape[2:], w["g2"]), "1")), "2")

    return bound(forward, w["x"])


def mlp(folder: Path, form: str) -> Run:
    x, y, order = (load(folder, "mlp_" + name) for name in ("x", "y", "order"))
    start = [load(folder, "mlp_" + name) for name in ("w1", "b1", "w2", "b2")]
    w = [values.clone().requires_grad_() for values in start]
    adam = torch.optim.Adam(w, 1e-3, fused=True, capturable=form == "graph")
    loss_of = jit(lambda rows: F.cross_entropy((x[rows] @ w[0] + w[1]).relu() @ w[2] + w[3], y[rows]))

    def step(rows: Tensor) -> Tensor:
        adam.zero_grad()
        loss = loss_of(rows)
        loss.backward()
        adam.step()
        return loss.detach()

    once = graphed(step, order[0].clone()) if form == "graph" else step

    def run() -> Tensor:
        for own, values in zip(w, start, strict=True):
            own.detach().copy_(values)
            for moment in adam.state[own].values():
                moment.zero_()
        return [once(rows) for rows in order][-1]

    return run


def graphed(step: Callable[[Tensor], Tensor], given: Tensor) -> Callable[[Tensor], Tensor]:
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        for _ in range(3):
            step(given)
    with torch.cuda.graph(graph):
        result = step(given)

    def replay(values: Tensor) -> Tensor:
        given.copy_(values)
        graph.replay()
        return result

    return replay


def search(folder: Path, _: str) -> Run:
    chunks = torch.from_numpy(np.load(folder / "embeddings.npy", mmap_mode="c")).chunk(16)
    queries = load(folder, "queries")
    best = jit(lambda chunk: torch.mm(queries, chunk.T, out_dtype=torch.float32).topk(10))

    def run() -> list[Tensor]:
        parts = [best(chunk.pin_memory().to(DEVICE, non_blocking=True)) for chunk in chunks]
        values, places = torch.cat([part[0] for part in parts], 1).topk(10)
        within = torch.cat([part[1] for part in parts], 1).gather(1, places)
        return [values, places // 10 * len(chunks[0]) + within]

    return run


def cliffs(folder: Path, form: str) -> Run:
    flat, ids = load(folder, "cliffs"), load(folder, "cliffs_ids")
    forms: dict[str, tuple[int, Callable[[Tensor], Tensor]]] = {
        "plus": (8192, lambda x: x + 1),
        "transpose": (8192, lambda x: x.T.contiguous()),
        "symmetrise": (8192, lambda x: x + x.T),
        "planes": (3 << 16, lambda x: x.view(-1, 256, 256, 3).permute(0, 3, 1, 2).contiguous().mul_(2)),
        "difference": (1, lambda x: x[1:] - x[:-1]),
        "standardise": (13, lambda x: (x - x.mean(0)) / x.std(0, correction=0)),
        "norm": (3, lambda x: (x * x).sum(1).sqrt()),
        "down": (8192, lambda x: x.cumsum(0)),
        "across": (8192, lambda x: x.cumsum(1)),
        "square": (8192, lambda x: x**2),
        "embedding": (128, lambda x: x[ids]),
    }
    length, function = forms.get(form) or (int(form.removeprefix("softmax")), lambda x: x.softmax(1))
    return bound(function, flat[: len(flat) // length * length].view(-1, length))


def magnitude(results: Tensor | Sequence[Tensor]) -> float:
    """As in JobPeer.java."""
    arrays = [results] if isinstance(results, Tensor) else results
    return sum(float(array.double().abs().nan_to_num(0, 0).sum()) for array in arrays)


def open_job(name: str, form: str, folder: str) -> Work:
    makers = heston, kalman, nbody, stencil, gmm, panel, join, als, block, mlp, search, cliffs
    torch.compiler.reset()
    run = {maker.__name__: maker for maker in makers}[name](Path(folder), form)
    return repeat(run, lambda: magnitude(run()))
