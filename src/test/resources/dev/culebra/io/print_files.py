"""Prints what NumPy and SciPy find in each file that is named, one array to a line."""

import sys
from typing import Any

import numpy as np
import scipy.sparse as sp


def show(name: str, array: Any) -> None:
    print(name, array.dtype.str, array.shape, array.tolist())


for path in sys.argv[1:]:
    if path.endswith(".npy"):
        show("npy", np.load(path, mmap_mode="r"))
    elif "format" in (archive := np.load(path)):
        matrix = sp.load_npz(path)
        matrix.check_format()
        show(type(matrix).__name__, matrix.toarray())
    else:
        for name in archive:
            show(name, archive[name])
