"""The student's loop: `python check.py` and `--watch` against `pytest`, in an `lda` handout."""

import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click

from benchmarks.classroom import FILE, ROOT, Student, confirm, make_class
from benchmarks.graders import STATGRADE, pytest_share
from benchmarks.measure import ENVIRONMENT, print_table, run, scratch

_PYTEST, _COLD, _WATCH = "pytest -q", "python check.py", "--watch, from save to answer"
Timings = Iterator[tuple[str, Student, float, float]]  # way, work, seconds, share of the marks


def _check_share(output: str) -> float:
    counts = re.search(r"^lda: (\d+) passing.*", output, re.MULTILINE)
    if not counts:
        raise click.ClickException(f"check.py passed nothing:\n{output}")
    return int(counts[1]) / sum(map(int, re.findall(r"\d+", counts[0])))


def _cold(handout: Path, works: list[Student]) -> Timings:
    for work in works:
        (handout / FILE).write_text(work.source, encoding="utf-8")
        for way, arguments, share in (
            (_PYTEST, ["-m", "pytest", "-q"], pytest_share),
            (_COLD, ["check.py"], _check_share),
        ):
            cost, output = run([sys.executable, *arguments], handout, exits=(0, 1))
            yield way, work, cost.seconds, share(output)


def _watched(handout: Path, works: list[Student], pause: float) -> Timings:
    command = [sys.executable, "check.py", "--watch"]
    with subprocess.Popen(
        command, cwd=handout, env=ENVIRONMENT, stdout=subprocess.PIPE, encoding="utf-8"
    ) as watcher:

        def answer() -> str:
            lines = []
            for line in watcher.stdout or ():
                if line.startswith("Watching"):
                    break
                lines.append(line)
            return "".join(lines)

        try:
            answer()
            for work in works:
                source = work.source
                time.sleep(pause)
                start = time.perf_counter()
                (handout / FILE).write_text(source, encoding="utf-8")
                output = answer()
                yield _WATCH, work, time.perf_counter() - start, _check_share(output)
        finally:
            watcher.terminate()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--runs", type=click.IntRange(min=1), default=9, help="Rounds to take a median of.")
@click.option("--pause", type=click.FloatRange(min=0), default=2.0, help="Seconds between saves.")
def main(runs: int, pause: float) -> None:
    right = Student("Right", make_class(1)[0].bodies, right=True)
    bodies = right.bodies | {"pooled_variance": "return np.mean(class_variances(x, y))"}
    works = [right, Student("One mistake", bodies, right=False)]
    times: dict[str, dict[str, list[float]]] = {work.name: defaultdict(list) for work in works}
    with scratch() as folder:
        run([STATGRADE, "release", "lda", "--out", folder / "lda"], ROOT)
        handout = folder / "lda"
        list(_cold(handout, works))  # off the clock, Python caches its bytecode
        for _ in range(runs):
            for way, work, seconds, share in (
                *_cold(handout, works),
                *_watched(handout, works, pause),
            ):
                confirm(way, [work], {work.name: share})
                times[work.name][way].append(seconds)
    print_table(
        f"Medians of {runs} interleaved runs. Saves are {pause:g} s apart.",
        ["Work and command", "Median (ms)", "Range (ms)", "Ratio to pytest"],
        (
            [
                f"{work.name}: {way}",
                f"{1000 * median(seconds):.0f}",
                f"{1000 * min(seconds):.0f}–{1000 * max(seconds):.0f}",
                f"{median(seconds) / median(times[work.name][_PYTEST]):.2f}",
            ]
            for work in works
            for way, seconds in times[work.name].items()
        ),
    )


if __name__ == "__main__":
    main()
