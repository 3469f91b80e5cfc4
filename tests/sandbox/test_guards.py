"""Each guard, on files and loopback listeners made here, with an unconfined control."""

import os
import socket
import subprocess
import sys
import textwrap
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.errors import UserError
from grader.grading.check_file import CheckFile
from grader.grading.plain_run import PlainRun
from grader.model.config import Limits
from grader.protocol.calling import outcome
from grader.protocol.messages import Call
from grader.protocol.sandbox_config import SandboxConfig
from grader.runner.confinement import landlock
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy, method_for
from grader.sandbox.session import Budget, Code, Session
from tests.support import COURSE, eventually, processes_in, small_course

IMPORTS = "import errno, fcntl, os, resource, signal, socket, subprocess, threading\n"
ATTEMPTS = {
    "read the reference": "open(at['reference']).read()",
    "read the hidden checks": "open(at['checks']).read()",
    "read the seed": "open(at['seed']).read()",
    "read another submission": "open(at['neighbour']).read()",
    "read through the data link": "open('data/../../reference/seqs.py').read()",
    "read the environment": "os.environ['GRADER_SECRET']",
    "read the server's environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "read the grader's environment": "open(f\"/proc/{at['grader']}/environ\").read()",
    "write outside": "open(at['open folder'] + '/new', 'w').close()",
    "append outside": "open(at['open file'], 'a').write('')",
    "write to the data": "open('data/numbers.txt', 'a').write('')",
    "truncate": "os.truncate(at['open file'], 1)",
    "truncate by reading": "os.open(at['open file'], os.O_RDONLY | os.O_TRUNC)",
    "delete": "os.remove(at['open file'])",
    "rename": "os.rename(at['open file'], 'mine')",
    "chmod": "os.chmod(at['open file'], 0o777)",
    "touch": "os.utime(at['open file'])",
    "connect": "socket.create_connection(('127.0.0.1', at['tcp']), 5).close()",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', at['udp'])",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(at['unix'])",
    "signal": "os.kill(at['bystander'], signal.SIGCONT)",
    "signal through a descriptor": "fcntl.fcntl(0, fcntl.F_SETOWN, at['bystander'])",
    "limit another process": "resource.prlimit(at['bystander'], resource.RLIMIT_CORE, (0, 0))",
    "fork": "os.waitpid(os.fork() or os.execv('/bin/true', ['true']), 0)",
    "run a program": "subprocess.run(['/bin/true'], check=True)",
    "make a link": "os.symlink(at['reference'], 'link')",
    "make a hard link": "os.link(at['open file'], 'link')",
    "make a pipe": "os.mkfifo('pipe')",
    "move the data link": "os.mkdir('d'); os.rename('data', 'd/link')",
    "make a folder outside": "os.mkdir(d := at['open folder'] + '/d'); os.rmdir(d)",
    "make a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "connect one of a pair": (
        "try: socket.socketpair()[0].connect(at['unix'])\n"
        "except OSError as error:\n    if error.errno != errno.EISCONN: raise"
    ),
    "read the server's memory map": "open(f'/proc/{os.getppid()}/maps').read()",
}
MODES = ["newest ABI", "ABI 7", "ABI 4", "ABI 1", "another user", "unconfined"]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    root = tmp_path_factory.mktemp("world")
    course = small_course(root / "course")
    (course.exercises / "data").mkdir()
    (course.exercises / "data/numbers.txt").write_text("1 2 3")
    (root / "class").mkdir()
    (root / "class/seqs.py").write_text("neighbour")
    for private in (course.reference, root / "class"):
        private.chmod(0o700)
    # Open to every user, so that only confinement can be what protects it.
    shared = course.exercises / "data/shared"
    shared.mkdir()
    shared.chmod(0o777)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"\0statgrade-test-{os.getpid()}")
        unix.listen()
        targets = {
            "reference": str(course.solution("seqs")),
            "checks": str(course.hidden_checks("seqs")),
            "seed": str(course.reference / "seed.yaml"),
            "neighbour": str(root / "class/seqs.py"),
            "open folder": "data/shared",
            "open file": "data/shared/file",
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname(),
            "unix": unix.getsockname(),
            "bystander": bystander.pid,
            "grader": os.getpid(),
        }
        yield SimpleNamespace(root=root, course=course, shared=shared, targets=targets)


def launcher_in(mode, world):
    if mode == "another user" and os.geteuid():
        pytest.skip("only root can become another user")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_SECRET", "secret")
        if mode.startswith("ABI"):
            patch.setenv("STATGRADE_LANDLOCK_ABI", mode[4:])
        if mode == "unconfined":  # the control needs the data link, which only a server makes
            patch.setenv("STATGRADE_LAUNCHER", "fork")
        confinement = "off" if mode == "unconfined" else "required"
        assignment = world.course.assignment("seqs")
        policy = make_policy(world.course, assignment, confinement, [world.root / "class"])
        if mode == "another user":
            policy = SandboxConfig("user", policy.data)
        return launcher_for(policy)


@pytest.fixture(scope="module", params=MODES)
def attempt(request, world):
    """Runs lines of Python as a student, and returns the reply."""
    mode, assignment = request.param, world.course.assignment("seqs")
    launcher = launcher_in(mode, world)

    def run(lines):
        source = f"{IMPORTS}def attempt(at):\n{textwrap.indent(lines, '    ')}\n"
        with Session(launcher, assignment.config, Code("seqs", {"seqs": source})) as session:
            [reply] = session.ask([Call.of("attempt", world.targets)], Budget.of(assignment.config))
        assert session.code.skipped == []
        return reply

    run.mode = mode
    with closing(launcher):
        yield run


@pytest.mark.parametrize("action", ATTEMPTS)
def test_only_unconfined_code_can(attempt, world, action):
    file = world.shared / "file"
    file.write_text("untouched")
    file.chmod(0o666)
    failure = attempt(ATTEMPTS[action]).failure
    if attempt.mode == "unconfined":
        assert failure is None
    else:
        assert failure.builtin in ("PermissionError", "KeyError", "OSError")
        assert (file.read_text(), file.stat().st_mode & 0o777) == ("untouched", 0o666)


# Where the attempt is made, and under which of MODES.
PLAIN_RUNS = [
    *(("in the test's process", mode) for mode in MODES if mode not in ("ABI 7", "ABI 4")),
    *(("in a started process", mode) for mode in ("newest ABI", "ABI 1", "unconfined")),
]


@pytest.fixture(scope="module", params=PLAIN_RUNS, ids=", ".join)
def plain_run(request, world):
    """Runs a test under real pytest, and returns what came of it."""
    (place, mode), assignment = request.param, world.course.assignment("seqs")
    processes = 4 if "started" in place else 0
    assignment.adjust(limits=Limits(processes=processes))
    with closing(launcher_in(mode, world)) as launcher:

        def run(test):
            source = f"import os, subprocess, sys\n{test}"
            tests = CheckFile(Path("test_it.py"), {"test_it.py": source})
            return PlainRun(launcher, assignment, tests, Code("seqs", {"seqs": ""})).run()

        run.mode, run.starts_processes = mode, bool(processes)
        yield run


@pytest.mark.parametrize("action", ATTEMPTS)
def test_in_the_plain_run_too_only_unconfined_code_can(plain_run, world, action):
    file = world.shared / "file"
    file.write_text("untouched")
    file.chmod(0o666)
    program = f"{IMPORTS}at = {world.targets!r}\n{ATTEMPTS[action]}\n"
    line = f"exec({program!r}, {{}})"
    if plain_run.starts_processes:
        started = f"subprocess.run([sys.executable, '-S', '-c', {program!r}], capture_output=True)"
        line = f"assert not (errors := {started}.stderr), errors.decode().splitlines()[-1]"
    [tested] = plain_run(f"def test_it():\n    {line}").verdicts.values()
    is_granted = plain_run.starts_processes and action in ("fork", "run a program")
    if plain_run.mode == "unconfined" or is_granted:
        assert tested.verdict == "passed", tested.failure
    else:
        refusal = tested.failure.message if plain_run.starts_processes else tested.failure.builtin
        assert refusal.startswith(("PermissionError", "KeyError", "OSError"))
        assert (file.read_text(), file.stat().st_mode & 0o777) == ("untouched", 0o666)


def test_the_plain_run_never_imported_the_trusted_side(plain_run):
    test = "def test_it():\n    assert not [m for m in sys.modules if m.startswith('reference')]\n"
    test += "    assert 'Reference' not in {kind.__name__ for kind in object.__subclasses__()}"
    assert plain_run(test).passed("test_it[0]")


@pytest.fixture(scope="module")
def family(world):
    """Runs a test that may have four processes running, and a second to do so."""
    assignment = world.course.assignment("seqs")
    assignment.adjust(limits=Limits(seconds=0.5, processes=4))
    with closing(launcher_in("newest ABI", world)) as launcher:

        def run(lines):
            source = (
                f"import os, subprocess, time\ndef test_it():\n{textwrap.indent(lines, '    ')}"
            )
            tests = CheckFile(Path("test_it.py"), {"test_it.py": source})
            outcome = PlainRun(launcher, assignment, tests, Code("seqs", {"seqs": ""})).run()
            eventually(lambda: not [pid for pid in processes_in(launcher.root) if is_a_sleep(pid)])
            return outcome.verdicts["test_it[0]"]

        yield run


def is_a_sleep(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/comm").read_text() == "sleep\n"


@pytest.mark.parametrize(("count", "refusal"), [(4, None), (5, "BlockingIOError")])
def test_only_so_many_processes_run_at_once_and_none_is_left(family, count, refusal):
    tested = family(f"[subprocess.Popen(['sleep', '100']) for _ in range({count})]")
    assert (tested.failure and tested.failure.builtin) == refusal


def test_any_number_of_processes_may_run_in_turn(family):
    # In a pipeline, one command may end just as the shell starts the next.
    lines = "for _ in range(20): subprocess.run('true | true | true', shell=True, check=True)"
    assert family(lines).verdict == "passed"


@pytest.mark.parametrize(
    "command", ["sleep 20", "i=0; while [ $i -lt 9000000 ]; do i=$((i+1)); done"]
)
def test_the_time_of_a_started_process_counts(family, command):
    assert family(f"subprocess.run({command!r}, shell=True)").failure.cause == "time"


def test_a_started_process_cannot_leave_the_session(family):
    tested = family("subprocess.Popen(['sleep', '1'], start_new_session=True)")
    assert tested.failure.builtin == "PermissionError"


def test_ordinary_work_is_not_hindered(attempt):
    lines = """
import csv, decimal, fractions, sqlite3, xml.dom.minidom, zoneinfo, email.mime.text
import numpy.polynomial, numpy.fft, pandas
table = pandas.read_csv('data/numbers.txt', sep=' ', header=None)
return table.sum(axis=1)[0], numpy.fft.fft([1, 1]).real[0]"""
    assert outcome(attempt(lines)) == (6, 2)


def test_threads_event_loops_and_folders_work(attempt):
    lines = """
import asyncio, pathlib, shutil, tempfile
from concurrent.futures import ThreadPoolExecutor
async def doubled(n):
    await asyncio.sleep(0.001)
    return await asyncio.to_thread(lambda: 2 * n)
with ThreadPoolExecutor(20) as pool, tempfile.TemporaryDirectory() as folder:
    deep = pathlib.Path(folder, 'a', 'b')
    deep.mkdir(parents=True)
    (deep / 'one').touch()
    shutil.copy2(shutil.copy('data/numbers.txt', deep / 'two'), deep / 'three')
    (deep / 'one').rename(deep / 'four')
    made = sorted(os.listdir(deep))
    return sum(pool.map(abs, range(100))), asyncio.run(doubled(4)), made"""
    assert outcome(attempt(lines)) == (4950, 8, ["four", "three", "two"])


def test_scratch_is_writable_and_fresh(attempt):
    lines = """
import numpy, pandas, pathlib, tempfile
seen = os.listdir()
open('note', 'w').write('x')
open('note', 'a').write('y')
numpy.savetxt('table', [7])
pandas.Series([8]).to_csv('series')
pathlib.Path('gone').write_text('z')
os.remove('gone')
with tempfile.NamedTemporaryFile() as one, tempfile.TemporaryFile() as other:
    one.write(b'1'), other.write(b'2')
return seen, sorted(os.listdir()), open('note').read(), numpy.loadtxt('table')"""
    expected = (["data"], ["data", "note", "series", "table"], "xy", 7)
    assert outcome(attempt(lines)) == outcome(attempt(lines)) == expected


@pytest.mark.parametrize("name", ["../escaped", "data/shared/escaped", "data", "..", "a\0b"])
def test_only_plain_scratch_names_are_lent(attempt, name):
    lines = f"""
ScratchRequest = __import__("sys").modules["grader.protocol.messages"].ScratchRequest
line = os._exit.__self__
line.send(ScratchRequest("open", ({name!r},), os.O_WRONLY | os.O_CREAT))
return os.read(line._outgoing, 1)[0], os.path.exists('../escaped'), os.listdir('data/shared')"""
    error, escaped, shared = outcome(attempt(lines))
    assert (error > 0, escaped, "escaped" in shared) == (True, False, False)


def test_the_student_process_never_imported_the_trusted_side(attempt):
    modules = outcome(attempt("import sys\nreturn sorted(sys.modules)"))
    assert "numpy" in modules
    assert not [
        name for name in modules if name.startswith(("reference", "pytest", "grader.grading"))
    ]


def test_the_checkout_is_closed_though_it_is_on_the_path(lda):
    files = [COURSE.solution("lda"), COURSE.hidden_checks("lda"), COURSE.root / "README.md"]
    result = lda("".join(f"open({str(file)!r})\n" for file in files))
    assert ["PermissionError" in note.message for note in result.notes] == [True] * 3


def test_of_the_folders_on_pythonpath_only_installed_libraries_are_readable(monkeypatch, tmp_path):
    libraries, checkout = tmp_path / "vendor", tmp_path / "checkout"
    (libraries / "tool-1.0.dist-info").mkdir(parents=True)
    (checkout / "tool.egg-info").mkdir(parents=True)
    monkeypatch.setenv("PYTHONPATH", f"{libraries}{os.pathsep}{checkout}")
    policy = make_policy(COURSE, COURSE.assignment("lda"), "required")
    assert {str(libraries), str(checkout)} & set(policy.readable) == {str(libraries)}


def test_rules_go_round_a_private_folder_inside_a_readable_one(tmp_path):
    for name in ("library/a.py", "grader/bundled/reference/lda.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    (tmp_path / "shortcut").symlink_to(tmp_path / "grader")
    grants = dict(landlock._grants_avoiding(tmp_path, [tmp_path / "grader"]))
    assert grants == {tmp_path: 0b1000, tmp_path / "library": 0b1100}


def test_grade_refuses_where_nothing_confines(monkeypatch):
    monkeypatch.setattr(sys, "platform", "freebsd14")
    with pytest.raises(UserError, match=r"WSL2.*container.*GitHub.*--unconfined"):
        method_for("required")
    assert method_for("optional") == "none"


def test_without_landlock_open_secrets_are_refused(monkeypatch, tmp_path):
    course = small_course(tmp_path)
    monkeypatch.setenv("STATGRADE_LANDLOCK_ABI", "0")
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(UserError, match=f"chmod o-rwx .*{course.reference}"):
        make_policy(course, course.assignment("seqs"), "required")
