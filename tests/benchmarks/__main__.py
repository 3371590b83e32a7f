"""python -m tests.benchmarks DATA [AREA ...]: every ratio beside its target."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import Bench


def main(data, *areas):
    found = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    with tempfile.TemporaryDirectory(prefix="grader-bench-") as scratch:
        os.environ["GRADER_CACHE"] = str(Path(scratch, "cache"))
        for area in areas or found:
            bench = Bench(Path(data).resolve(), Path(scratch, area))
            bench.scratch.mkdir()
            print(f"\n{area} (T = {bench.unit:.3f} s)")
            for ratio in importlib.import_module(f"tests.benchmarks.bench_{area}").measure(bench):
                bounds = (("≤", ratio.at_most), ("≥", ratio.at_least))
                target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound)
                mark = "MISSED" if ratio.is_missed else ""
                print(f"  {ratio.name:66} {ratio.value:8.2f} {ratio.unit:3} {target:7} {mark}")


if __name__ == "__main__":
    main(*sys.argv[1:])
