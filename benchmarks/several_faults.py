"""How many of the faults are found in functions that hold two or three.

A fault's cost is what the function loses with only that fault in it. It counts as located when a
finding points at its line. Whether a finding names it is for a reader to judge, from `--list`.
"""

import re
from itertools import groupby
from typing import Literal

import click

from benchmarks.diagnosis import MISTAKES, Entry, bench_for
from benchmarks.measure import print_table
from grader.diagnosis.general.locating import WRONG_STEP
from grader.model.config import Settings
from grader.model.result import Diagnosis
from grader.model.settings import read_settings
from grader.model.work import Place

_FAULT = re.compile(r"^( *)(.*?)  #! (.*)$", re.MULTILINE)


class Function(Settings, frozen=True):
    assignment: str
    code: str

    @property
    def faults(self) -> list[str]:
        return list(self.corrections)

    @property
    def corrections(self) -> dict[str, str]:
        return {found[2]: found[3] for found in _FAULT.finditer(self.code)}

    def holding(self, *faults: str) -> Entry:
        code = _FAULT.sub(lambda it: it[1] + (it[2] if it[2] in faults else it[3]), self.code)
        return Entry(code.removeprefix("def ").partition("(")[0], code)


class _File(Settings, frozen=True):
    format: Literal[1]
    functions: list[Function]


def functions_in(name: str) -> list[Function]:
    return read_settings(MISTAKES / "several" / f"{name}.yaml", _File).functions


def _blamed(finding: Diagnosis) -> list[Place]:
    """The lines that it asks the student to change. The last finding may tell of several."""
    if not (finding.place and (finding.kind == "located" or finding.id == WRONG_STEP)):
        return []
    more = map(int, re.findall(r"(?:And|Or the fault is) at line (\d+)", finding.message))
    return [finding.place, *(Place(finding.place.file, line, "") for line in more)]


@click.command(help=__doc__)
@click.option("--list", "lists", is_flag=True, help="Show the findings beside the faults.")
@click.option("--held-out", is_flag=True, help="Use the set that the search was not tuned on.")
def main(lists: bool, held_out: bool) -> None:
    functions = functions_in("held-out" if held_out else "tuning")
    costliest = every = elsewhere = 0
    for name, group in groupby(functions, lambda each: each.assignment):
        with bench_for(name) as bench:
            for function in group:
                if bench.result(function.holding()).status != "passed":
                    raise click.ClickException(
                        f"its corrections leave this wrong:\n{function.code}"
                    )
                faults = sorted(
                    function.faults, key=lambda it: bench.result(function.holding(it)).score or 0
                )
                entry = function.holding(*faults)
                findings = bench.result(entry).findings
                lines = [bench.line(entry, each.place) if each.place else "" for each in findings]
                pairs = list(zip(findings, lines, strict=True))
                blamed = {bench.line(entry, place) for each in findings for place in _blamed(each)}
                located = blamed | {line for each, line in pairs if each.kind == "error"}
                elsewhere += not blamed <= set(faults)
                costliest += faults[0] in located
                every += located >= set(faults)
                if lists:
                    click.echo(f"{entry.exercise}: {' | '.join(faults)}")
                    for each, line in pairs:
                        click.echo(
                            f"  {each.kind}: {each.message}" + f"\n    > {line}" * bool(line)
                        )
    header = ["Functions", "Costliest fault located", "Every fault located", "Blames another line"]
    print_table(
        "By line alone.", header, [[*map(str, (len(functions), costliest, every, elsewhere))]]
    )


if __name__ == "__main__":
    main()
