"""Import each practice exercise of exercism/python, and compare its verdicts with pytest's."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import click
import yaml

from benchmarks.measure import print_table, scratch, stored_results

_STATGRADE = (sys.executable, "-m", "grader")


@dataclass
class Outcome:
    exercise: str
    refusal: str = ""
    verdicts: int = 0
    differences: list[str] = field(default_factory=list)


def compare(folder: Path) -> Outcome:
    files = json.loads((folder / ".meta/config.json").read_text(encoding="utf-8"))["files"]
    files.setdefault("example", files.get("exemplar"))
    starter, example, tests = (folder / files[key][0] for key in ("solution", "example", "test"))
    support = [file for file in folder.glob("*.py") if file not in (starter, tests)]
    works, outcome = {"example": example, "starter": starter}, Outcome(folder.name)
    with scratch() as root:
        options = ["--solution", example, "--tests", tests, "--starter", starter]
        options += [word for file in support for word in ("--support", file)]
        done = _run(root, *_STATGRADE, "import", "pytest", starter.stem, *options)
        if done.returncode:
            outcome.refusal = " ".join(done.stderr.split("\n")[1:2] or [done.stderr]).strip()
            return outcome
        for student, file in works.items():
            (root / "class" / student).mkdir(parents=True)
            shutil.copy(file, root / "class" / student / starter.name)
        _run(root, *_STATGRADE, "grade", starter.stem, "class", "--out", "out").check_returncode()
        settings = yaml.safe_load(
            (root / "exercises" / starter.stem / "assignment.yaml").read_bytes()
        )
        test_of = {each["name"]: each["test"] for each in settings["exercises"]}
        results = stored_results(root / "out")
        for student in works:
            result = results[student]
            ours = {
                test_of[each["name"]]: each["status"] == "passed" for each in result["exercises"]
            }
            theirs = _plain_verdicts(root / "class" / student, [tests, *support])
            outcome.verdicts += len(ours)
            outcome.differences += [
                f"{student}, {test}: {ours.get(test)} here, {theirs.get(test, False)} in pytest"
                for test in sorted({*ours, *theirs})
                if ours.get(test) != theirs.get(test, False)
            ]
    return outcome


def _plain_verdicts(work: Path, files: list[Path]) -> dict[str, bool]:
    """Whether each test passes. Empty if they cannot be imported, which fails them all."""
    for file in files:
        shutil.copy(file, work)
    _run(work, sys.executable, "-m", "pytest", "-q", "--junitxml=report.xml", files[0].name)
    verdicts: dict[str, bool] = {}
    for case in ElementTree.parse(work / "report.xml").iter("testcase"):
        classes = case.attrib["classname"].split(".")[1:]
        if case.attrib["classname"] and case.find("skipped") is None:
            test = "::".join([*classes, case.attrib["name"].partition("[")[0]])
            failed = case.find("failure") is not None or case.find("error") is not None
            verdicts[test] = verdicts.get(test, True) and not failed
    return verdicts


def _run(folder: Path, *command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, text=True, check=False
    )


@click.command()
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--track", type=click.Choice(["practice", "concept"]), default="practice")
@click.option("--jobs", default=2, show_default=True)
def main(checkout: Path, names: tuple[str, ...], jobs: int, track: str) -> None:
    folders = sorted(
        file.parents[1]
        for file in (checkout.resolve() / "exercises" / track).glob("*/.meta/config.json")
    )
    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(
            pool.map(compare, [each for each in folders if each.name in names or not names])
        )
    for each in outcomes:
        for line in filter(None, [each.refusal, *each.differences]):
            click.echo(f"{each.exercise}: {line}")
    fates = Counter(
        "Refused at import" if each.refusal else "Differ" if each.differences else "Same as pytest"
        for each in outcomes
    )
    caption = f"{sum(each.verdicts for each in outcomes):,} verdicts, on examples and starters."
    print_table(
        caption, ["Exercises", "Count"], [[fate, str(count)] for fate, count in fates.items()]
    )
    sys.exit(1 if fates["Differ"] else 0)


if __name__ == "__main__":
    main()
