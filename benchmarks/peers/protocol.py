"""The Python side of ProcessPeer.java."""

import sys
import time
import traceback
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Work(NamedTuple):
    loop: Callable[[int], None]
    digest: Callable[[], float]


def repeat(once: Callable[[], object], digest: Callable[[], float]) -> Work:
    def loop(count: int) -> None:
        for _ in range(count):
            once()

    return Work(loop, digest)


def serve(makers: Mapping[str, Callable[..., Work]], wait: Callable[[], None]) -> None:
    works: list[Work] = []

    def answer(command: str, *words: str) -> float:
        if command == "open":
            works.append(makers[words[0]](*words[1:]))
            return len(works) - 1
        if command == "digest":
            return works[int(words[0])].digest()
        if command == "time":
            wait()
            began = time.perf_counter()
            works[int(words[0])].loop(int(words[1]))
            wait()
            return time.perf_counter() - began
        works.clear()
        return 0

    for line in sys.stdin:
        try:
            print(float(answer(*line.rstrip("\n").split("\t"))), flush=True)
        except Exception:  # noqa: BLE001 - reported, and the next row goes on
            traceback.print_exc()
            print("error", flush=True)
