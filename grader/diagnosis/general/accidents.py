"""Say in plain words why a statement or a call did not finish."""

import re

from grader.model.config import AssignmentConfig
from grader.protocol.messages import NOT_ALLOWED, Failure
from grader.protocol.sandbox_config import MAX_THREADS, TOO_MANY_THREADS

_REMOVED_FROM_NUMPY = {
    "trapz": "np.trapezoid",
    "float": "float",
    "float_": "np.float64",
    "int": "int",
    "object": "object",
    "str": "str",
    "mat": "np.array",
    "asfarray": "np.asarray",
    "asscalar": ".item()",
    "NaN": "np.nan",
    "NAN": "np.nan",
    "Inf": "np.inf",
    "infty": "np.inf",
    "NINF": "-np.inf",
    "product": "np.prod",
    "cumproduct": "np.cumprod",
    "alltrue": "np.all",
    "sometrue": "np.any",
    "round_": "np.round",
    "in1d": "np.isin",
    "row_stack": "np.vstack",
    "math": "math",
}
_NUMPY_NAME = re.compile(
    r"module 'numpy' has no attribute '(\w+)'|`np\.(\w+)` was removed|name '(\w+)' from 'numpy'"
)
_ARRAY_AS_NUMBER = re.compile("can be converted to Python scalars|array element with a sequence")
MERGE_CONFLICT = (
    "A Git merge conflict starts here, and Python cannot read it. Keep one of the two versions, and"
    " delete the other, with the lines that start `<<<<<<<`, `=======` and `>>>>>>>`."
)
# What to try, after the first pattern that fits an exception's class and message.
_ADVICE = (
    (
        "^IndexError: (too many indices|invalid index to scalar)",
        "The value has fewer dimensions than you index. Check its shape.",
    ),
    (
        "^IndexError: (only integers|arrays used as)|indices must be integers",
        "An index must be a whole number that gives a position. Is this one a value from the data?",
    ),
    ("^IndexError: boolean index", "The mask must be made from an array of the same length."),
    (
        "^IndexError",
        "Positions run from 0 to one less than the length. Is the index a position, or a value"
        " from the data? Can the sequence be empty?",
    ),
    ("^KeyError", "No key or column has that name. Check the spelling, and which ones there are."),
    ("^ZeroDivisionError", "Find out why the divisor is 0. If it may be, handle that case first."),
    ("^UnboundLocalError", "On this input, no line has set it yet. Give it a first value."),
    (
        "'NoneType'",
        "A value is `None`. That comes from a function with no `return`, or from a method such as"
        " `.sort()` or `.append()`, which returns nothing.",
    ),
    ("object is not callable", "Round brackets call a function. To index, use square ones."),
    ("(function|method)' object is not", "To use a function's result, call it with `()`."),
    ("^AttributeError", "Check the spelling, the value's type, and that it has been set by then."),
    (
        "values to unpack|cannot unpack",
        "The left of `=` needs one name for each value on the right.",
    ),
    ("axis \\S+ is out of bounds", "The array has fewer dimensions than that. Axes count from 0."),
    ("Singular matrix", "This matrix has no inverse, so check the lines that build it."),
    (
        r"^TypeError: \S+\(\) .*argument",
        "Compare the call with the parameters of the function that it calls.",
    ),
    ("^TypeError", "Check the type of each value in this step."),
)


def describe_failure(failure: Failure, config: AssignmentConfig) -> tuple[str, str]:
    """Return a finding's id, and the words that complete "Your function ..."."""
    limits = config.limits
    match failure.cause:
        case "syntax":
            return "syntax-error", (
                f"is not valid Python: {failure.message.rstrip('.?')}. Check the brackets, colons"
                " and indentation on this line and the one above."
            )
        case "time":
            return "timeout", (
                f"was stopped because it did not finish in time (a call gets {limits.seconds:g} s)."
                " Look for a loop that never ends, or for a wait."
            )
        case "total time":
            return "timeout", (
                f"was stopped because it is too slow: all the calls of one exercise get"
                f" {limits.exercise_seconds:g} s together. Look for work that a loop repeats."
            )
        case "threads":
            return "thread-limit", f"started more than {MAX_THREADS} threads."
        case "operations":
            return "too-many-steps", (
                "was stopped because it went on far longer than the check needs. Look for a loop"
                " or a generator that never ends."
            )
        case "equals everything":
            return "equals-everything", (
                "gives an object that claims to equal, or to contain, whatever it is shown."
            )
        case "forbidden":
            return "forbidden-name", f"uses `{failure.message}`, which {NOT_ALLOWED}."
        case "crash":
            return "crash", "crashed the Python interpreter."
        case "exit":
            return "exit", "ends the whole program. Use `return` to leave a function."
        case "disk":
            return "disk-limit", f"wrote more than {limits.disk_mb} MB of files."
        case "size":
            return "huge-answer", (
                f"returned more than can be graded: over {limits.answer_mb} MB, or too nested."
            )
        case "refused":
            return "refused", "gave the check something that it could not safely use."
        case "not run":
            return "not-run", "was not run, because too many others had to be stopped."
    return _exception(failure, config)


def without_guess(message: str) -> str:
    """Return a message without the guess at an exception's cause, for when the cause is known."""
    for _, advice in _ADVICE:
        message = message.replace(f" {advice}", "")
    return message


def _exception(failure: Failure, config: AssignmentConfig) -> tuple[str, str]:
    message = failure.message.strip().partition("\n")[0].replace("`", "'")
    raised = (
        f"raised `{failure.exception}: {message}`" if message else f"raised `{failure.exception}`"
    )
    if found := _NUMPY_NAME.search(failure.message):
        name = found[1] or found[2] or found[3]
        if name in _REMOVED_FROM_NUMPY:
            return "removed-numpy-name", (
                f"uses `np.{name}`, which NumPy has removed. Use `{_REMOVED_FROM_NUMPY[name]}`."
            )
    match failure.builtin:
        case "ImportError" if failure.message.endswith(NOT_ALLOWED):
            allowed = ", ".join(["the standard library", *(config.imports.allow or ["numpy"])])
            return "forbidden-import", (
                f"imports {failure.message.split()[0]}, which {NOT_ALLOWED}."
                f" You may use: {allowed}."
            )
        case "ModuleNotFoundError":
            return (
                "missing-package",
                f"{raised}: that package is not installed here. Check its spelling.",
            )
        case "FileNotFoundError":
            return "missing-file", f"{raised}. Only the files you hand in and `data/` are there."
        case "PermissionError" | "BlockingIOError" if "Errno" in message:
            return "not-permitted", (
                f"{raised}. Graded code cannot use the network, other programs or other folders."
            )
        case "RuntimeError" if message == TOO_MANY_THREADS:
            return "thread-limit", f"started more than {MAX_THREADS} threads."
        case "EOFError" if "EOF when reading" in message:
            return "input", "calls `input()` with nothing left to read: nobody is at the keyboard."
        case "SystemExit":
            return "exit", "calls `exit()`, which would end the whole program. Use `return`."
        case "RecursionError":
            return "recursion", (
                "calls itself without end, directly or through another function. It needs a case"
                " that returns at once, and each call must come closer to that case."
            )
        case "MemoryError":
            return (
                "memory",
                f"asked for more than the {config.limits.memory_mb} MB of memory it has. Look for a"
                " list that grows without end, or an array that is far larger than the input.",
            )
        case "NotImplementedError":
            return "not-implemented", "reaches `raise NotImplementedError`: that part is unwritten."
        case "FloatingPointError":
            return "numpy-setting", (
                f"{raised}. NumPy raises that only after `np.seterr` or `np.errstate` has told it"
                " to. Take that setting out of your file."
            )
        case "OverflowError":
            return "overflow", f"{raised}: a number grew too large for a float."
        case "TypeError" if "newshape" in message:
            return (
                "removed-numpy-name",
                "passes `newshape=`, which NumPy has removed. Leave it out.",
            )
        case "TypeError" | "ValueError" if _ARRAY_AS_NUMBER.search(message):
            return "array-as-number", (
                f"{raised}: it uses an array where one number is needed. A function of `math`"
                " takes one number, and NumPy's of the same name takes an array. To convert an"
                " array, use its `astype`. Or else take one entry out, or add the entries up."
            )
        case "TypeError" if "Cannot cast ufunc" in message:
            return "integer-array", (
                f"{raised}: an operator such as `/=` cannot put fractions into an integer array."
                " Write `a = a / b` instead, or make the array of floats."
            )
        case "TypeError" if "bitwise_xor" in message or "for ^:" in message:
            return "caret-for-power", "uses `^`, which in Python is not a power. That is `**`."
        case "ValueError" if "truth value of a" in message:
            return "array-as-condition", (
                "uses a whole array as one condition. `if`, `and`, `or` and `not` need a single"
                " value; `np.where`, `&`, `|` and `~` work entry by entry, on comparisons in"
                " brackets."
            )
        case "ValueError" if "broadcast" in message or "mismatch in its core" in message:
            return "shapes-do-not-fit", (
                f"{raised}. Work out which axes should line up. `.T` swaps two axes, and"
                " `[:, None]` makes a column of a vector."
            )
    advice = (
        words for pattern, words in _ADVICE if re.search(pattern, f"{failure.builtin}: {message}")
    )
    return "exception", f"{raised}. {next(advice, '')}".strip()
