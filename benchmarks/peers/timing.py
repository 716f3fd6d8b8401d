"""What every measured process shares: its arguments, its clock and its one line of output."""

import json
import sys
import time
from collections.abc import Callable, Mapping

Work = Callable[[], int]  # does a little, and says how many steps or simulations that was


def main(works: Mapping[str, Callable[..., Work]]) -> None:
    """The arguments are a key of `works`, its settings as JSON, and the seconds to measure for."""
    name, settings, seconds = sys.argv[1:]
    work = works[name](**json.loads(settings))
    work()  # compiling is left out
    done, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < float(seconds):
        done += work()
    print(json.dumps({"rate": done / elapsed}))
