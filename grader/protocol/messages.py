"""The messages that cross the boundary, each framed by its length.

Whatever the student side sends may be forged, so its fields are typed and bounded, and nothing
in them decides a score except the values that the checks judge.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from grader.protocol import codec

HEADER_BYTES = 4
MAX_TEXT = 600
MAX_PRINTED = 1 << 18
MAX_RECORDS = 100
MAX_CALLERS = 8
# What a process writes before its final traceback, when its code asked to exit.
EXITING = b"Exiting\n"
# The same for one that is out of time. It is the word with which `faulthandler` begins.
TIMED_OUT = b"Timeout"
# As a module's name: all the modules that the student writes, as if they were one.
ALL_MODULES = "*"
# Tests that must fail. A watched plain run has them before its cases, and again after them.
CONTROL_TESTS = ("<assert>", "<assertEqual>", "<approx>")
NOT_ALLOWED = "is not allowed in this assignment"

MAX_SCORE = 1e6
Score = Annotated[float, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
# Changes to a folder, by relative path: new content, or None for gone. A folder's name ends in /.
FileChanges = dict[Text, bytes | None]
# A function's name, and the number of a mutation of it; or its new source, or a script's.
EditId = tuple[str, int | str]


class Record(Struct, frozen=True, array_like=True):
    """The base of the structures within messages, which are encoded as untagged arrays."""


class Message(Record, frozen=True, tag=True):
    """The base of all messages. Each is tagged with the name of its class."""


class Call(Record, frozen=True):
    """A call of one of the module's functions, on copies that stand alone."""

    function: Text
    # Each is encoded on its own. The last `len(keywords)` are passed by name.
    arguments: tuple[bytes, ...]
    keywords: tuple[Text, ...] = ()
    edit: EditId | None = None

    @classmethod
    def of(cls, function: str, /, *args: object, **kwargs: object) -> "Call":
        """Return a call of the named function, with these arguments encoded."""
        return cls(function, tuple(map(codec.encode, (*args, *kwargs.values()))), tuple(kwargs))

    def through(self, function: str, *first: object) -> "Call":
        """Return a call of another function on `first`, this call's name and its arguments."""
        leading = map(codec.encode, (*first, self.function))
        return Call(function, (*leading, *self.arguments), self.keywords)

    def values(self) -> list[Any]:
        """Return fresh copies of the arguments."""
        return [codec.decode(argument) for argument in self.arguments]


Cause = Literal[
    "raised",
    "syntax",
    "undefined",
    "size",
    "time",  # one call passed its limit
    "total time",  # the exercise passed its limit
    "crash",
    "exit",
    "disk",
    "threads",
    "operations",  # too many operations, callbacks or handles
    "equals everything",
    "forbidden",
    "refused",  # the guard stopped the check itself
    "not run",
    "mended",
]


class Failure(Record, frozen=True):
    """Why a statement or a call did not finish; or, if "mended", what was put right for it."""

    cause: Cause
    exception: Text = ""
    # The nearest built-in class of the exception.
    builtin: Text = ""
    message: Text = ""
    file: Text = ""
    line: int = 0
    # The (file, line) of the last calls that led to that line, the outermost first.
    callers: Annotated[tuple[tuple[Text, int], ...], Meta(max_length=MAX_CALLERS)] = ()
    # The notes on the exception, such as Hypothesis's smallest example.
    notes: Text = ""
    # An `assert` or a `raise` outside any library raised it, so a person wrote its message.
    is_deliberate: bool = False


class Skipped(Record, frozen=True):
    """A statement that was left out, and the names that it would have defined."""

    file: Text
    line: int
    names: tuple[Text, ...]
    failure: Failure


class Output(Record, frozen=True):
    """What code wrote to its streams, warned of and logged."""

    printed: Annotated[str, Meta(max_length=MAX_PRINTED)] = ""
    errors: Annotated[str, Meta(max_length=MAX_PRINTED)] = ""
    # (module of the category, category, message)
    warnings: Annotated[tuple[tuple[Text, Text, Text], ...], Meta(max_length=MAX_RECORDS)] = ()
    # (logger, level, message)
    logs: Annotated[tuple[tuple[Text, int, Text], ...], Meta(max_length=MAX_RECORDS)] = ()
    # There was too much, so that some of it is missing.
    is_cut: bool = False


NO_OUTPUT = Output()


class Caps(Message, frozen=True):
    """The first message to every student process: the limits that it must set on itself."""

    memory_mb: int
    disk_mb: int


class Load(Message, frozen=True, kw_only=True):
    """A request to load a student's modules, with the assignment's rules and limits."""

    main: str
    # By module, as a path without `.py`.
    sources: dict[str, str]
    # The modules to run now. The others run when they are imported, or as scripts.
    modules: list[str]
    # The folders, other than the current one, that Python imports from.
    python_path: tuple[str, ...] = ()
    # Libraries to import before the clock starts: a cold import is not the student's fault.
    preload: list[str] = []
    allow: tuple[str, ...] | None = None
    forbid: tuple[str, ...] = ()
    forbidden_names: frozenset[str] = frozenset()
    # Top-level statements that ended an earlier process, by (file, position).
    avoid: dict[tuple[str, int], Failure] = {}
    exercises: frozenset[str]
    # If given, only the top-level statements that define one of these names are run.
    needed: set[str] | None = None
    # The main module is an imported notebook, which has an IPython shell.
    has_shell: bool = False
    # Try to prove that a loop is endless, so as not to wait for the time limit.
    watches_loops: bool = False
    seconds: float
    answer_bytes: int


class Calls(Message, frozen=True):
    """Independent calls, each answered by a Reply."""

    calls: list[Call]
    seconds: float
    # Functions that the trusted side answers in the student's stead for these calls, by module.
    stand_ins: dict[str, list[str]]


class Reply(Message, frozen=True):
    """The result of one call: its value or failure, its output, and its changes to arguments."""

    # What was returned, or the exception that `failure` describes.
    value: bytes = b""
    failure: Failure | None = None
    output: Output = NO_OUTPUT
    # The arguments that the call changed, as they are now, by position.
    changed: dict[int, bytes] = {}
    # False if copies cannot convey the whole result: the value holds an object or part of an
    # argument, or the call changed a file.
    is_whole: bool = True
    # The value is an object that is not data, or holds one.
    has_objects: bool = False


class HelperCall(Message, frozen=True):
    """A call to a stand-in."""

    call: Call


class HelperReply(Message, frozen=True):
    """A stand-in's answer to a HelperCall."""

    reply: Reply
    # Give the value in the container that the student's own helper would.
    is_to_imitate: bool = False
    # The value lists what a generator yields.
    is_to_yield: bool = False


class ClassInfo(Record, frozen=True):
    """Enough of a class for the other side to make a proxy class of it."""

    number: int
    name: Text
    module: Text
    # Each is another ClassInfo's number, or the name of a built-in class.
    bases: list[int | Text]
    # The special methods that it has. Those that it has switched off are False.
    specials: dict[Text, bool]
    # The nearest class that a library defines, so that `isinstance` can accept the proxy.
    library_class: tuple[Text, Text] | None = None
    fields: list[Text] | None = None
    has_contents: bool = False


class Transfer(Record, frozen=True):
    """Values on a live connection, where they may hold handles and keep their identity."""

    number: int
    values: list[bytes]
    # Data that crossed earlier and has since been changed in place.
    updates: list[bytes] = []
    classes: list[ClassInfo] = []
    # The keys of data that crossed earlier, and that the sender no longer holds.
    released: list[tuple[int, int, int]] = []


class Ambient(Record, frozen=True):
    """What a check has changed around the code that it calls."""

    # (owner's dotted name, attribute). Their values follow the operation's arguments.
    patches: list[tuple[str, str]] = []
    environment: dict[str, str | None] = {}
    directory: str = ""
    # New states of the global generators, encoded, by module.
    generators: dict[str, bytes] = {}
    # The levels that it has given to loggers, by name.
    log_levels: dict[str, int] = {}


class Operation(Message, frozen=True):
    """A request to apply an operator to values. Either side may ask, and gets an Outcome."""

    operator: Text
    transfer: Transfer
    keywords: tuple[Text, ...] = ()
    output: Output = NO_OUTPUT
    files: FileChanges = {}
    # The connection's number, and its scope's. Handles die when either changes.
    scope: tuple[int, int] = (0, 0)
    ambient: Ambient | None = None
    seconds: float = 0
    stand_ins: dict[str, list[str]] = {}
    edit: EditId | None = None
    # When the check's files were last changed, in nanoseconds.
    file_times: dict[Text, int] = {}


class Outcome(Message, frozen=True):
    """The result of an Operation."""

    # What was returned, or the exception that `failure` describes; nothing after an accident.
    transfer: Transfer
    failure: Failure | None = None
    output: Output = NO_OUTPUT
    files: FileChanges = {}
    # What the operation itself took, by its sender's word.
    seconds: float = 0
    # The student's side could not do something across the boundary that plain Python can.
    was_refused: bool = False


ChangeKind = Literal[
    "append", "argument", "axis", "brackets", "break", "choice", "comparison", "condition",
    "constant", "container", "divisor", "else", "empty case", "empty test", "fixed number",
    "function", "guard", "if for while", "in place", "indentation", "index", "inverse", "keyword",
    "label", "last return", "loop", "missing term", "missing", "off by one", "operator",
    "order of items", "order", "overflow", "position", "print", "return", "returned value", "shape",
    "shared", "sign", "size", "spare condition", "spare", "statement", "step", "stops early",
    "term", "unset", "unused result", "value", "variable", "zero divisor",
]  # fmt: skip


# Among the expressions of the right solutions, the number of the answer itself.
ANSWER = 0


class FindRepair(Message, frozen=True):
    """A request to search for a repair of a function, method or script. A Reply ends it."""

    name: str
    # The examples. Without any, each Candidate is tried by the trusted side.
    calls: list[Call]
    # Right versions of it, to borrow statements from.
    solutions: list[str]
    is_numeric: bool
    effort: int
    seconds: float
    stand_ins: dict[str, list[str]]
    # For each example, the numbers that each expression of the right versions gives.
    right_values: list[dict[int, bytes]] = []
    # The examples of some special kind, such as those with extreme values or unusual labels.
    special: frozenset[int] = frozenset()
    # Those that were only made to guide the search. A repair need not be right on them.
    guides: frozenset[int] = frozenset()


class Answered(Message, frozen=True):
    """What some version gave for one of the examples. It is answered by one score."""

    example: int
    reply: Reply


class Candidate(Message, frozen=True):
    """A version to run the checks on. It gets no scores unless it does better on one of them."""

    edit: tuple[str, str]
    to_beat: list[float]


class LineChange(Record, frozen=True):
    """The line and the kind of one change that a repair makes."""

    line: int
    kind: ChangeKind
    # The line of the statement that it writes, in the source of the edited version; or 0.
    repaired_line: int = 0


class Repair(Message, frozen=True):
    """A version that is right on every example. Any score accepts it."""

    edit: tuple[str, str]
    changes: Annotated[list[LineChange], Meta(min_length=1, max_length=3)]
    # It changes one statement, or fewer than half of them.
    is_small: bool = True


class Leads(Message, frozen=True):
    """The changes that each put one intermediate value right, sent if no repair is found."""

    edit: tuple[str, str]
    changes: Annotated[list[LineChange], Meta(min_length=1, max_length=3)]


class Scores(Message, frozen=True):
    """The trusted side's answer to an Answered, a Candidate, a Repair or a Leads."""

    scores: list[float]


class Trace(Message, frozen=True):
    """A request to make a call and watch it line by line. It is answered by a Traced."""

    call: Call
    seconds: float
    stand_ins: dict[str, list[str]]


class Origin(Record, frozen=True):
    """The line of the student's code at which a traced problem arose."""

    file: Text
    line: int
    cause: Text = ""
    # The expression, if it is known: its first line and column, and its last, in characters.
    span: tuple[int, int, int, int] | None = None
    # Each of its variables, with words such as "has shape (4, 2)".
    values: Annotated[tuple[tuple[Text, Text], ...], Meta(max_length=4)] = ()


class Traced(Message, frozen=True):
    """The findings from tracing one call."""

    # Where the NaN or infinity in the answer arose.
    not_finite: Origin | None = None
    # The loop that was still running when the call was stopped.
    endless: Origin | None = None
    # The last line that ran, if the answer is None.
    no_return: Origin | None = None
    # The (name, line that last set it, value) of the function's variables that hold floats.
    values: Annotated[list[tuple[Text, int, bytes]], Meta(max_length=MAX_RECORDS)] = []
    output: Output = NO_OUTPUT
    # Where the exception that ended the call was raised.
    raised: Origin | None = None


class Ready(Message, frozen=True):
    """A notice that the process has started, and has not yet touched the student's code.

    If the process dies before sending it, the fault is the grader's.
    """


class Outline(Message, frozen=True):
    """A summary of the student's definitions, read from the source without running it.

    It is sent before any of the student's code has run, so it can be trusted. A definition is a
    top-level name, a method as `Class.method`, or a whole file as `file.py`.
    """

    # Each function's, class's and method's (file, first line, last line).
    spans: dict[str, tuple[str, int, int]] = {}
    # The names that each definition mentions.
    mentions: dict[str, set[str]] = {}
    # The (name, file, line) of each use of a forbidden name, by definition.
    forbidden: dict[str, list[tuple[str, str, int]]] = {}
    # What is not valid Python.
    invalid: list[Skipped] = []
    # Functions that compute nothing, as in a stub.
    unwritten: set[str] = set()

    def reach(self, name: str) -> set[str]:
        """Return every name that `name` may use, directly or through others."""
        found: set[str] = set()
        frontier = [name]
        while frontier:
            new = self.mentions.get(frontier.pop(), set()) - found
            found |= new
            frontier += new
        return found


class Running(Message, frozen=True):
    """A notice that a top-level statement is about to run, to blame if the process dies."""

    file: Text
    position: int
    line: int


class Loaded(Message, frozen=True):
    """A notice that loading has ended, with the statements that were left out."""

    skipped: list[Skipped]
    # The main module's functions, which a check can call without first asking for them.
    functions: frozenset[Text] = frozenset()


class RunTests(Message, frozen=True, kw_only=True):
    """A request to start the plain run. It gets Ready, Collected, and a Tested for each case."""

    # The files of tests, by their paths from the current folder.
    files: list[str]
    # In a project, a case's id starts with its file, and a broken file spoils no other.
    is_project: bool = False
    # The file with pytest's settings, if there is one.
    settings: str | None = None
    # As in assignment.yaml.
    run_in: str | None = None
    buffer_output: bool = False
    # Refuse new processes as confinement does, even if this process is unconfined.
    refuses_processes: bool = False
    # The ids of the cases to run; None for all.
    cases: list[str] | None
    # The student's modules, the libraries to import first, and the rules on imports.
    load: Load
    # The installed pytest plugins to use, each as `module` or `module:object`.
    plugins: list[str]
    # To salvage the student's modules: the names that the solution defines in each.
    salvage: dict[str, list[str]] | None
    # The cases or tests after which to look for tampering, and the files that are not to be read.
    watched: frozenset[str]
    hidden_files: list[str]
    seconds: float


class RunNotebook(Message, frozen=True, kw_only=True):
    """A request to start a notebook's plain run. It gets Ready, and each later request a Tested."""

    load: Load
    # An error costs only its statement, and not the rest of its cell.
    salvages: bool
    cell_seed: int | None
    seed_variable: str | None
    # Whether any test is watched for tampering, and the files that the student may not read.
    is_watched: bool
    hidden_files: list[str]
    # The instructor's modules, which a test may import and the student may not change.
    modules: list[str]
    seconds: float


class RunCell(Message, frozen=True):
    """A request to run one of the student's cells, which starts on this line of their module."""

    code: str
    line: int


class NotebookTest(Record, frozen=True):
    """One test of an imported notebook, as it is run in the student's shell."""

    # Both are empty for code that only prepares for tests.
    question: str
    # The name of its translation, which the isolated run has.
    name: str
    kind: Literal["cell", "doctest", "script"]
    code: str
    # As in nbgrader, a number that it ends in is its score, out of this many points.
    is_scored: bool = False
    out_of: float = 0
    # It compares values with the solution's, which only the isolated run can do.
    is_compared: bool = False
    title: str = ""
    hint: str = ""
    weight: float = 1

    @property
    def id(self) -> str:
        """The id of its case in both runs; empty if it has none."""
        return self.name and f"{self.name}[0]"


class RunNotebookTest(Message, frozen=True):
    """A request to run a test, and perhaps to look for tampering."""

    test: NotebookTest
    is_watched: bool


class Decorators(Record, frozen=True):
    """What gradescope-utils' decorators say of a test. An absent one leaves the default."""

    # From `@weight` or `@partial_credit`.
    weight: Score | None = None
    number: Text = ""
    visibility: Text = ""
    # What a student is told in place of why the test failed.
    hide_errors: Text = ""
    # The column of the leaderboard that the test fills.
    leaderboard: Text = ""
    tags: Annotated[tuple[Text, ...], Meta(max_length=MAX_RECORDS)] = ()

    @property
    def out_of(self) -> float | None:
        """The weight, if the test is scored. One for the leaderboard never is."""
        return None if self.leaderboard else self.weight

    @property
    def is_secret(self) -> bool:
        """Whether students must not be given the test's code."""
        return self.visibility not in ("", "visible") or bool(self.hide_errors)


class CollectedCase(Record, frozen=True):
    """One of the items that pytest has found."""

    id: Text
    title: Text
    decorators: Decorators | None = None


class Tested(Message, frozen=True):
    """pytest's verdict on one case. The process then waits for a Proceed."""

    id: Text
    verdict: Literal["passed", "failed", "skipped"]
    # The exception that failed it. Its place is the innermost one in the student's files, if any.
    failure: Failure | None = None
    # The line of the file of tests on which that was raised.
    test_line: int = 0
    # It was raised while a module was imported, which salvage may get past.
    is_import_failure: bool = False
    # The signs of tampering so far. Each completes "The code ...".
    signs: Annotated[list[Text], Meta(max_length=MAX_RECORDS)] = []
    # What the case gave to `set_score`. If that is short of its weight, it has failed.
    score: Score | None = None
    # In a notebook: it wrote to standard error.
    has_warned: bool = False

    @property
    def is_failed_assertion(self) -> bool:
        """Whether the test itself objected, by `assert` or `pytest.fail`, to what the code did."""
        if self.failure is None or self.failure.line:
            return False
        return self.failure.builtin == "AssertionError" or self.failure.exception == "Failed"


class Collected(Message, frozen=True):
    """The cases that pytest has found, in the order in which it will run them."""

    cases: list[CollectedCase]
    # The marks that they carry and that no plugin in use has declared.
    unknown_marks: list[Text] = []
    # What kept all of the tests from being imported, if anything did.
    obstacle: Tested | None = None
    # In a project, what kept single files from being imported. Each has its file as its id.
    broken_files: list[Tested] = []


class Proceed(Message, frozen=True):
    """A request to go on to the next case."""


class ScratchRequest(Message, frozen=True):
    """A request to change the scratch folder, from a process that may not write there itself."""

    action: Literal["open", "unlink", "mkdir", "rmdir", "rename", "utime"]
    paths: tuple[Text, ...]
    flags: int = 0
    # For "utime": when the file was last read and changed, in nanoseconds.
    times: tuple[int, int] = (0, 0)


Request = (
    Caps
    | Load
    | Calls
    | FindRepair
    | Scores
    | Trace
    | HelperReply
    | Operation
    | Outcome
    | RunTests
    | Proceed
    | RunNotebook
    | RunCell
    | RunNotebookTest
)
Response = (
    Ready
    | Outline
    | Running
    | Loaded
    | HelperCall
    | ScratchRequest
    | Reply
    | Answered
    | Candidate
    | Repair
    | Leads
    | Traced
    | Operation
    | Outcome
    | Collected
    | Tested
)

read_request = msgspec.msgpack.Decoder(Request).decode
read_response = msgspec.msgpack.Decoder(Response).decode
_pack = msgspec.msgpack.Encoder().encode


def frame(message: Message) -> bytes:
    """Return a message as bytes, preceded by their length."""
    body = _pack(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def clip(text: str, length: int = MAX_TEXT) -> str:
    """Fit `text` into a bounded field."""
    text = text[: length + 1].encode(errors="replace").decode()
    return text if len(text) <= length else text[: length - 1] + "…"


def module_name(key: str, python_path: Iterable[str] = ()) -> str:
    """Return the name by which a source is imported, given its path without `.py`."""
    from_each_folder = (key.removeprefix(f"{folder}/") for folder in python_path)
    return min([key, *from_each_folder], key=len).removesuffix("/__init__").replace("/", ".")


def top_names(keys: Iterable[str], python_path: Iterable[str] = ()) -> set[str]:
    """Return the top-level modules and packages that these sources make up."""
    return {module_name(key, python_path).partition(".")[0] for key in keys}
