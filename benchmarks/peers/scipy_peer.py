"""SciPy's Matrix Market reader, which uses every core and gives unsorted triplets."""

from functools import partial

import numpy as np
from protocol import Work, repeat, serve
from scipy.io import mmread


def read(as_csr: bool, path: str) -> Work:
    values = np.empty(0)

    def once() -> None:
        nonlocal values
        matrix = mmread(path, spmatrix=False)
        values = (matrix.tocsr() if as_csr else matrix).data

    return repeat(once, lambda: np.abs(values).sum())


serve({"read": partial(read, False), "read-csr": partial(read, True)}, lambda: None)
