"""Moving a line or a point among 420, through a real terminal, beside a bare Textual Input's key echo.

python -m tests.bench.labs [--points N]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import numpy as np

from tests.bench.terminal import OLSTUTOR, Terminal, bare_input_echoes, p95, report

SIZES = ((80, 24), (160, 48))
MOVES = 60
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
LESSON = """\
---
format: 1
id: bench
title: Bench
data: cloud.csv
model: y ~ x
---

## Fit by eye

Move the line.

```lab
kind: fit-by-eye
```
"""


def write_cloud(folder, count):
    random = np.random.default_rng(count)
    x = random.normal(20, 2, count)
    cloud = np.column_stack((x, 700 - 2.3 * x + random.normal(0, 19, count)))
    np.savetxt(folder / "cloud.csv", cloud, fmt="%.3f", delimiter=",", header="x,y", comments="")
    (folder / "bench.md").write_text(LESSON, encoding="utf-8")


def wander(seed):
    """Single steps round a spiral, so that no place is drawn twice and no cache can answer."""
    turns = [RIGHT, UP, LEFT, DOWN]
    steps = [turns[(seed + leg) % 4] for leg in range(20) for _ in range(1 + leg // 2)]
    return steps[:MOVES]


def drag(column, row):
    """A press, then the same spiral in mouse reports."""
    reports = [f"\x1b[<0;{column};{row}M"]
    for step in wander(0):
        column += (step == RIGHT) - (step == LEFT)
        row += (step == DOWN) - (step == UP)
        reports.append(f"\x1b[<32;{column};{row}M")
    return reports


def timed(command, size, home, first, moves):
    with Terminal([*OLSTUTOR, *map(str, command)], size, OLSTUTOR_HOME=home) as terminal:
        terminal.wait_for("┤")
        terminal.settle(0.3, first=0.3)
        for keys in first:
            terminal.press(keys)
        seconds = []
        for keys in moves:
            terminal.send(keys)
            seconds.append(terminal.settle(first=1.0))
    drawn = [taken for taken in seconds if taken]
    assert len(drawn) > 0.9 * len(moves), "Most moves must change the screen."
    return drawn


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=420, help="the target is set for 420")
    count = parser.parse_args().points
    met = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_cloud(folder, count)
        line, points = ["learn", folder / "bench.md"], ["lab", folder / "cloud.csv", "y ~ x"]
        for size in SIZES:
            echo = p95(bare_input_echoes(size=size))
            print(f"{size[0]}×{size[1]}, {count:,} points; a bare Input's echo, p95: {echo * 1000:.1f} ms")
            press_line, *drag_line = drag(size[0] // 4, size[1] // 2)
            press_point, *drag_point = drag(size[0] // 3, size[1] // 2)
            for what, command, first, moves in (
                ("Line, by arrow keys", line, [], wander(0)),
                ("Line, by mouse", line, [LEFT * 5, press_line], drag_line),
                ("Point, by arrow keys", points, ["\t", " "], wander(1)),
                ("Point, by mouse", points, [press_point], drag_point),
            ):
                seconds = timed(command, size, folder / "home", first, moves)
                detail = (
                    f"p95 {p95(seconds) * 1000:.1f} ms, median {statistics.median(seconds) * 1000:.1f} ms"
                )
                met &= report(f"  {what}: p95", p95(seconds) / echo, 5, detail=detail)
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
