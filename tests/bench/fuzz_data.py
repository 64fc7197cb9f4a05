"""Random models and files, and the costliest ones we know, under a cap on memory and time.

python -m tests.bench.fuzz_data [CASES]
"""

import resource
import signal
import sys
import time
import traceback
from random import Random

from tests.data.fuzzing import is_fitted, random_file, random_model
from tutor.data.reader import ReadOptions

MEMORY_CAP = 2 << 30
SECONDS_CAP = 5
MB = 1_000_000


def costly_files():
    for unit in (
        b",",
        b"\n",
        b" ",
        b'"',
        b'",',
        b'"\n',
        b"1",
        b"1 ",
        b"-",
        b"x\t",
        b"\r",
        b"1,\n",
        b"#\n",
        b"  a",
    ):
        yield unit * (5 * MB // len(unit))
        yield b"x,y\n1,2\n3,5\n" + unit * (5 * MB // len(unit))
        yield b"x y\n1 2\n" * 200 + unit * (5 * MB // len(unit))
    yield b"n,x,y\n" + b"a,1,2\nb,2,5\nTotal,3,7\n" * 1900
    yield b"n,x,y\n" + b"a,1,2\n" * 500_000 + b"Total,9,9\nMax,0,0\n" * 20
    yield b"n,x,y\n" + b"a,1,2\n" * 500_000 + b"Max,0,0\n" * 1900 + b"b,2,3\n"
    yield (b"word " * 1900 + b"\n") * 500


def cases(count):
    for seed in range(count):
        yield random_file(Random(seed))
        yield random_model(Random(seed))
    for content in costly_files():
        yield content, "y ~ x", ReadOptions()


def give_up(*_):
    raise TimeoutError


def main():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    signal.signal(signal.SIGVTALRM, give_up)
    total = fitted = faults = slowest = 0
    for case in cases(int(sys.argv[1]) if sys.argv[1:] else 20_000):
        total += 1
        start = time.process_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_CAP)
        try:
            fitted += is_fitted(*case)
        except Exception:
            faults += 1
            print(repr(case[0][:200]), *case[1:], traceback.format_exc(-2), sep="\n")
        slowest = max(slowest, time.process_time() - start)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(
        f"{total:,} cases: {fitted:,} fitted, {total - fitted - faults:,} refused, {faults} faults (target 0)"
    )
    print(f"slowest {slowest:.2f} s of CPU (cap {SECONDS_CAP} s), within {MEMORY_CAP >> 30} GiB")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
