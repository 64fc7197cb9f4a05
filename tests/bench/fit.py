"""`olstutor fit` as a whole process, side by side with statsmodels and, if it is installed, R.

python -m tests.bench.fit [--rows N] [--runs N] [--only KIND] [--cpu]
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tutor

SCHOOLS = Path(__file__).parents[2] / "lessons/data/caschools.csv"
STATSMODELS = """
import pandas, statsmodels.formula.api as smf
fit = smf.ols({model!r}, pandas.read_csv({path!r}, {arguments})).fit()
print(fit.summary(), fit.params.iloc[1], sep="\\n")
"""
R = "fit <- lm({model}, {reader}({path!r}, header = TRUE)); print(summary(fit))"


class Kind(NamedTuple):
    header: str
    row: str
    pandas_arguments: str = ""
    r_reader: str = "read.csv"
    decimal: str = "."
    missing_share: float = 0


KINDS = {
    "plain": Kind("x,y", "{1:.4f},{2:.4f}"),
    "17 digits": Kind("x,y", "{1!r},{2!r}"),
    "semicolons": Kind("x;y\r", "{1:.3f};{2:.2f}\r", "sep=';', decimal=','", "read.csv2", ","),
    "quoted": Kind('"x","y"', '"{1:.4f}","{2:.4f}"'),
    "missing": Kind("x,y", "{1:.4f},{2:.4f}", missing_share=0.05),
    "aligned": Kind("         x           y", "{1:10.4f}  {2:10.4f}", r"sep=r'\s+'", "read.table"),
    "with text": Kind("id,town,x,z,y", '{0},"Salem, OR",{1:.4f},{2:.1f},{2:.4f}'),
}


def write(path, kind, rows):
    random = np.random.default_rng()
    x = random.normal(20, 15, rows)
    y = 3 - 2 * x + random.normal(0, 10, rows)
    y[random.random(rows) < kind.missing_share] = np.nan
    body = "\n".join(map(kind.row.format, range(rows), x.tolist(), y.tolist()))
    path.write_bytes(f"{kind.header}\n{body}\n".replace("nan", "NA").replace(".", kind.decimal).encode())


def timed(command, cpu):
    clock = (lambda: sum(os.times()[2:4])) if cpu else time.perf_counter
    start = clock()
    output = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    return 1000 * (clock() - start), output


def compare(label, path, model, kind, target, with_r, args):
    ours = [sys.executable, "-m", "tutor", "fit", str(path), model]
    script = STATSMODELS.format(model=model, path=str(path), arguments=kind.pandas_arguments)
    commands = {"text": ours, "json": [*ours, "--json"], "statsmodels": [sys.executable, "-c", script]}
    if with_r and shutil.which("Rscript"):
        commands["R"] = ["Rscript", "-e", R.format(model=model, reader=kind.r_reader, path=str(path))]
    best, outputs = {}, {}
    for _ in range(args.runs):
        for name, command in commands.items():
            if name == "R" and best.get("R", 0) > 1.3 * best["statsmodels"]:
                continue  # Another run would not make it the faster peer.
            taken, outputs[name] = timed(command, args.cpu)
            best[name] = min(taken, best.get(name, taken))
    slope = json.loads(outputs["json"])["terms"][1]["estimate"]
    assert abs(slope / float(outputs["statsmodels"].split()[-1]) - 1) < 1e-9, "The slopes differ."
    peer = min(best["statsmodels"], best.get("R", np.inf))
    ratios = best["text"] / peer, best["json"] / peer
    times = ", ".join(f"{name} {taken:.0f}" for name, taken in best.items())
    verdict = "ok" if max(ratios) <= target else "MISSED"
    print(
        f"{label:<26} text {ratios[0]:.2f}x  json {ratios[1]:.2f}x  target {target}x  {verdict}  ({times} ms)"
    )
    return verdict == "ok"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3, help="the best of these counts")
    parser.add_argument("--only", choices=KINDS, action="append")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    args = parser.parse_args()
    compileall.compile_dir(Path(tutor.__file__).parent, quiet=1)  # As installing does.
    met = [compare("420 rows", SCHOOLS, "read ~ income", KINDS["plain"], 0.3, False, args)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for name in args.only or KINDS:
            write(path, KINDS[name], args.rows)
            met.append(compare(f"{args.rows:,} rows, {name}", path, "y ~ x", KINDS[name], 0.5, True, args))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
