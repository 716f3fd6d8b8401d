"""Times the cell net on 9x9 Go against its prototype in floats, in turn, on one core.

The prototype is one C++ file, which is not in this project. scripts/test builds our side.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Report, bench, launch, spread, verdict
from release import ROOT

GAME = str(ROOT / "examples/games/go.cpp")
FLAGS = ["-std=c++20", "-O3", "-march=native", "-ffast-math", "-DGAME=0"]
# After the prototype's main, it calls the prototype's own functions as cell_net.cpp calls ours.
DRIVER = r"""
#include PROTOTYPE
template <class Work> double nanoseconds(Work work) {
  double start = cpu(), done = 0;
  for (; cpu() < start + 1; done += 512) for (int i = 0; i < 512; ++i) work(i);
  return 1e9 * (cpu() - start) / done;
}
void time_the_net() {
  vector<Pos> positions;
  vector<Input> inputs;
  for (Pos p = initial(); positions.size() < 512;) {
    positions.push_back(p);
    const Input& in = inputs.emplace_back(p, 0);
    p = play(p, in.action[rng() % in.count]);
    if (p.result != 2) p = initial();
  }
  printf("%f ns alone\n", nanoseconds([&](int i) { forward(inputs[i]); }));
  printf("%f ns with inputs\n", nanoseconds([&](int i) { forward(Input(positions[i], 0)); }));
}
const int registered = atexit(time_the_net);
"""


def theirs(program: Path, core: int) -> Report:
    command = ["taskset", "-c", str(core), str(program), "train", f"{program}.net", "3"]
    output = subprocess.check_output(command, text=True)
    times = {name: float(time) for time, name in re.findall(r"(\S+) ns (.*)", output)}
    return times | {"in self-play": 1000 * float(re.findall(r"(\S+) us/eval", output)[-1])}


def ours(core: int) -> Report:
    selfplay = bench("selfplay", GAME, core, net="cell:3x32", simulations=16, games=16, seconds=2)
    times = launch(shutil.which("stonezero-cell-net"), GAME, core=core)
    return times | {"in self-play": 1e9 / selfplay["evaluations_per_second"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prototype", type=Path, help="its source file")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if shutil.which("stonezero-cell-net") is None:
        parser.error("stonezero-cell-net is not built; run scripts/test")
    core = max(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "prototype"), f'-DPROTOTYPE="{options.prototype.resolve()}"'
        command = ["g++", *FLAGS, source, "-xc++", "-", "-o", str(program)]
        subprocess.run(command, input=DRIVER, text=True, check=True)
        rounds = [(ours(core), theirs(program, core)) for _ in range(options.rounds)]
    met = []
    for name in rounds[0][0]:
        ratios = [other[name] / own[name] for own, other in rounds]
        ours_us, theirs_us = (spread([each[i][name] / 1000 for each in rounds]) for i in (0, 1))
        print(f"The net {name}: {ours_us} µs against {theirs_us}, ratio {spread(ratios)}")
        met.append(verdict("3", statistics.median(ratios) >= 3))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
