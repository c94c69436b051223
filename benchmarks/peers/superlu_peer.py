"""SciPy's sparse LU, on one core. It keeps no analysis, so a step is a whole factorisation."""

import numpy as np
from protocol import Work, repeat, serve
from scipy.io import mmread
from scipy.sparse.linalg import splu


def solve(path: str) -> Work:
    a = mmread(path, spmatrix=False).tocsc()
    x = np.ones(a.shape[0], a.dtype)
    b = x.copy()
    return repeat(lambda: np.copyto(x, splu(a).solve(b)), lambda: float(np.linalg.norm(x)))


serve({"first": solve, "step": solve}, lambda: None)
