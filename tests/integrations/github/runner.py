"""Run a workflow's own `run` steps, each job in a fresh folder. The actions are imitated."""

import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.integrations.github.course import clean_environment
from tests.integrations.github.standin import FETCH, OWN, PUBLISH, git

_INSTALLED = set()


def obeyed(log):
    """The commands that GitHub's runner would act on, by the rules of its two syntaxes."""
    commands, resume = [], None
    for line in log.splitlines():
        found = re.match(r"\s*::([\w-]+)( .*?)?::(.*)", line) or re.search(r"##\[([\w-]+)", line)
        if found and resume:
            resume = None if found[1] == resume else resume
        elif found and found[1] == "stop-commands":
            resume = found[3]
        elif found:
            commands.append(line)
    assert resume is None
    return commands


@dataclass
class Run:
    hub: object
    repository: str
    context: dict
    results: dict = field(default_factory=dict)
    logs: dict = field(default_factory=dict)
    # By job: the values of all the variables that its steps were given.
    variables: dict = field(default_factory=dict)
    artifacts: dict = field(default_factory=dict)
    summary: str = ""

    def evaluate(self, expression):
        python = expression.replace("&&", " and ").replace("!cancelled()", "True")
        python = re.sub(r"[a-z]+(\.[\w-]+)+", lambda name: repr(self.context[name[0]]), python)
        return eval(python.strip())

    def expand(self, value):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(self.evaluate(found[1])), str(value))

    def wanted(self, item, all_well):
        condition = item.get("if", "True")
        return (all_well or "cancelled()" in condition) and self.evaluate(self.expand(condition))

    def job(self, name, job, shared):
        folder = Path(tempfile.mkdtemp(dir=self.hub.root))
        work, temporary, summary = folder / "work", folder / "temp", folder / "summary.md"
        work.mkdir()
        temporary.mkdir()
        summary.touch()
        self.context["runner.temp"] = str(temporary)
        base = clean_environment(
            **self.hub.variables,
            **shared,
            **{"BASH_FUNC_sleep%%": "() { :; }"},
            GITHUB_ACTIONS="true",
            GITHUB_REF_NAME="main",
            GITHUB_STEP_SUMMARY=str(summary),
            RUNNER_TEMP=str(temporary),
        )
        well, self.logs[name], self.variables[name] = True, "", set()
        for step in job["steps"]:
            if not self.wanted(step, well):
                continue
            if "uses" in step:
                inputs = {key: self.expand(value) for key, value in step.get("with", {}).items()}
                self.act(step["uses"].partition("@")[0], inputs, work)
                continue
            # Every job shares this one environment, so the same install need not run again.
            if "pip install" in step["run"]:
                if step["run"] in _INSTALLED:
                    continue
                _INSTALLED.add(step["run"])
            given = base | {key: self.expand(value) for key, value in step.get("env", {}).items()}
            self.variables[name].update(given.values())
            done = subprocess.run(
                ["bash", "-e", "-c", self.expand(step["run"])],
                cwd=work,
                env=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=300,
            )
            self.logs[name] += done.stdout
            well &= done.returncode == 0
        self.summary += summary.read_text()
        return "success" if well else "failure"

    def act(self, action, inputs, work):
        if action == "actions/checkout":
            git(work, "clone", "--quiet", "--depth=1", self.hub.bare(self.repository).as_uri(), ".")
            git(work, "remote", "set-url", "origin", f"{self.hub.url}/{self.repository}.git")
        elif action == "actions/upload-artifact":
            files = (work / path for path in inputs["path"].split())
            self.artifacts[inputs["name"]] = [file for file in files if file.exists()]
        elif action == "actions/download-artifact":
            for name in [inputs["name"]] if "name" in inputs else self.artifacts:
                for file in self.artifacts[name]:
                    shutil.copy(file, inputs["path"])
        else:
            assert action == "actions/setup-python"


def run_workflow(hub, repository, file, *, publish=None, visibility="private", before=None):
    """`publish` is None in a scheduled run. `before` holds what happens just before some jobs."""
    workflow = yaml.safe_load(git(hub.bare(repository), "show", f"main:.github/workflows/{file}"))
    shared = workflow.get("env", {})
    context = {
        "github.event.repository.visibility": visibility,
        "github.ref_name": "main",
        "github.token": OWN,
        "inputs.publish": publish,
        "secrets.STATGRADE_FETCH_TOKEN": FETCH,
        "secrets.STATGRADE_PUBLISH_TOKEN": PUBLISH,
        **{f"env.{name}": value for name, value in shared.items()},
    }
    run = Run(hub, repository, context)
    for name, job in workflow["jobs"].items():
        (before or {}).get(name, lambda: None)()
        wanted = run.wanted(job, set(run.results.values()) <= {"success"})
        run.results[name] = run.job(name, job, shared) if wanted else "skipped"
        context[f"needs.{name}.result"] = run.results[name]
    return run
