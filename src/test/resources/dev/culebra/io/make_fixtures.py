"""Writes the NumPy and SciPy files beside this script. The tests state the same values."""

import zipfile
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import scipy.sparse as sp

HERE = Path(__file__).parent
CODES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def typed() -> dict[str, Any]:
    """Element k of 2 x 3 x 4 is 5k + 1; less 50 if it has a sign; and plus ki if it is complex."""
    k = np.arange(24).reshape(2, 3, 4)
    values = {"u": 5 * k + 1, "i": 5 * k - 49, "f": 5 * k - 49, "c": 5 * k - 49 + 1j * k}
    return {
        f"{code}_{endian}_{order}": values[code[0]].astype(mark + code).copy(order=order)
        for code in CODES
        for endian, mark in (("little", "<"), ("big", ">"))
        for order in ("C", "F")
    }


def odd() -> dict[str, Any]:
    return {
        "scalar": np.float64(2.5),
        "empty": np.zeros((3, 0, 2), "f4"),
        "bool": np.array([True, False, True]),
        "times": np.array(["1970-01-02", "NaT"], ">M8[s]"),
        "bfloat16": np.array([0x3F80, 0xC020], "<u2").view("V2"),
        "strings": np.array(["one", "three"]),
        "structured": np.zeros(2, [("shape", "f4", (2,)), ("π", "i2")]),
        "objects": np.array([{}, None]),
        "long_double": np.zeros(2, np.longdouble),
        "nine_axes": np.zeros((1,) * 9, "f4"),
        "past_2_53": np.array([2**63, 2**63 + 1], "u8"),
    }


def sparse() -> dict[str, Any]:
    dense = np.array([[1, 0, 0, 2, 0, 0], [0, 3, 0, 0, 0, 0], [0] * 6, [4, 0, 5, 0, 0, -6]], "f8")
    wide = sp.csc_array(dense.astype("f4"))
    wide.indices, wide.indptr = wide.indices.astype("i8"), wide.indptr.astype("i8")
    values, columns = [2.0, 1, 3, -2, 4, 5, -4], [3, 0, 1, 5, 0, 2, 5]
    return {
        "csr": sp.csr_matrix(dense),
        "csr_unsorted": sp.csr_array((values, columns, [0, 2, 3, 3, 7]), shape=(4, 6)),
        "csc_f4_i8": wide,
        "coo_repeats": sp.coo_array((values[::-1], ([3, 3, 3, 3, 1, 0, 0], columns[::-1]))),
        "coo_bool": sp.coo_array(([True, True], ([0, 0], [1, 1]))),
        "bsr_complex": sp.bsr_array(dense * (1 + 2j), blocksize=(2, 3)),
        "dia_int": sp.dia_array(dense.astype("i8")),
    }


def main() -> None:
    np.savez_compressed(HERE / "typed.npz", **typed())
    np.savez(HERE / "odd.npz", **odd())
    matrix = np.array([[4.0, 1], [2, 3]], order="F")
    for version in (1, 2, 3):
        with open(HERE / f"version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, matrix, version=(version, 0))
    with mock.patch.object(zipfile, "ZIP64_LIMIT", 0):  # the records of an archive past 4 GiB
        np.savez(HERE / "zip64.npz", first=matrix, second=-matrix)
    for name, a in sparse().items():
        sp.save_npz(HERE / f"{name}.npz", a, compressed=name != "csr")


if __name__ == "__main__":
    main()
