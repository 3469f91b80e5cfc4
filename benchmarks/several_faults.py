"""How many of the faults are found in functions that hold two or three.

A fault's cost is what the function loses with only that fault in it. It counts as located when a
finding points at its line. Whether a finding names it is for a reader to judge, from `--list`.
"""

import re
from collections import Counter
from itertools import groupby
from typing import Literal

import click

from benchmarks.diagnosis import MISTAKES, Entry, bench_for
from benchmarks.measure import print_table
from grader.diagnosis.repair_findings import WRONG_STEP
from grader.model.config import Settings
from grader.model.result import Diagnosis
from grader.model.settings import read_settings

_FAULT = re.compile(r"^( *)(.*?)  #! (.*)$", re.MULTILINE)


class Function(Settings, frozen=True):
    """A wrong function, in which each faulty line ends in `#!` and its correction."""

    assignment: str
    code: str

    @property
    def faults(self) -> list[str]:
        """The faulty lines."""
        return list(self.corrections)

    @property
    def corrections(self) -> dict[str, str]:
        """The right line for each faulty one."""
        return {found[2]: found[3] for found in _FAULT.finditer(self.code)}

    def holding(self, *faults: str) -> Entry:
        """Return the function with only these faults, and the others corrected."""
        code = _FAULT.sub(
            lambda found: found[1] + (found[2] if found[2] in faults else found[3]), self.code
        )
        return Entry(code.removeprefix("def ").partition("(")[0], code)


class _File(Settings, frozen=True):
    format: Literal[1]
    functions: list[Function]


def functions_in(name: str) -> list[Function]:
    """Read the functions of the set "tuning" or "held-out"."""
    return read_settings(MISTAKES / "several" / f"{name}.yaml", _File).functions


def _asks_for_a_change(finding: Diagnosis) -> bool:
    return finding.kind == "located" or finding.id == WRONG_STEP


@click.command(help=__doc__)
@click.option("--list", "lists", is_flag=True, help="Show the findings beside the faults.")
@click.option("--held-out", is_flag=True, help="Use the set that the search was not tuned on.")
def main(lists: bool, held_out: bool) -> None:
    """Grade each function, and count the faults that are located."""
    functions = functions_in("held-out" if held_out else "tuning")
    counts = Counter[str]()
    for name, group in groupby(functions, lambda function: function.assignment):
        with bench_for(name) as bench:
            for function in group:
                if bench.marked(function.holding()).status != "passed":
                    raise click.ClickException(
                        f"its corrections leave this wrong:\n{function.code}"
                    )
                faults = sorted(
                    function.faults,
                    key=lambda fault: bench.marked(function.holding(fault)).score or 0,
                )
                entry = function.holding(*faults)
                findings = bench.result(entry).findings
                lines = [
                    bench.line(entry, finding.place) if finding.place else ""
                    for finding in findings
                ]
                pairs = list(zip(findings, lines, strict=True))
                changed = {line for finding, line in pairs if _asks_for_a_change(finding)}
                errors = {line for finding, line in pairs if finding.kind == "error"}
                located = errors | changed
                counts["Functions"] += 1
                counts["Costliest fault located"] += faults[0] in located
                counts["Every fault located"] += located >= set(faults)
                counts["Blames another line"] += not changed <= set(faults)
                if lists:
                    click.echo(f"\n{function.code}The costliest fault: {faults[0]}")
                    for finding, line in pairs:
                        click.echo(f"  {finding.kind}: {finding.message}")
                        if line:
                            click.echo(f"    > {line}")
    print_table("By line alone.", list(counts), [list(map(str, counts.values()))])


if __name__ == "__main__":
    main()
