"""A loop is stopped early only if it can never end."""

import itertools
import os
import signal
import textwrap
import warnings

import pytest

from grader.runner.endless import watching

ENDED, STOPPED, BROKE = 0, 1, 2

ENDLESS = {
    "a forgotten step": "i = 0\nwhile i < len([1, 2]):\n    item = [1, 2][i]",
    "a forgotten step, with a sum": "i = n = 0\nwhile i < 2:\n    n += i + 1\n    n = n - 0.5",
    "a search that sticks": (
        "low, high = 0, 9\nwhile low < high:\n    middle = (low + high) // 2\n"
        "    if middle < 5:\n        low = middle\n    else:\n        high = middle"
    ),
    "a cycle": "n = 0\nwhile n != 7:\n    n = (n + 2) % 10",
    "a bare continue": "while True:\n    continue",
    "an outer loop": "xs = [2, 1]\nwhile xs:\n    for i in range(2):\n        xs[i] = xs[1 - i]",
    "an inner loop that ends in an if": (
        "while True:\n    for n in [0] * 20:\n        if n:\n            n = 0"
    ),
    "a helper": "def step(n):\n    return math.floor(n)\nn = 3\nwhile n:\n    n = step(n)",
    "a linked list": "node = Node(Node(None))\nwhile node.rest:\n    node.is_last()",
}
# Each repeats all that its variables show, or nearly so, and yet ends.
FINITE = {
    "a counter that is consulted": "n = 0\nwhile n < 200_000:\n    n += 1",
    "a clock": "end = time.process_time() + 0.03\nwhile time.process_time() < end:\n    pass",
    "an iterator": "items = iter(range(1, 300_000))\nwhile next(items, 0):\n    pass",
    "an import": "while True:\n    import sys\n    if next(sys.ticks) > 50_000:\n        break",
    "a helper's import": (
        "def is_over():\n    import sys\n    return next(sys.ticks) > 50_000\n"
        "while not is_over():\n    pass"
    ),
    "a helper's global": "while count_call() < 100_000:\n    pass",
    "a tally that a closure reads": (
        "n = 0\ndef is_over():\n    return n > 100_000\nwhile not is_over():\n    n += 1"
    ),
    "a global tally": "global calls\nwhile peek() < 100_000:\n    calls += 1",
    "a class's attribute": "node = Node(None)\nwhile node.count() < 100_000:\n    pass",
    "a default argument": (
        "def tick(seen=[0]):\n    seen[0] += 1\n    return seen[0]\n"
        "while tick() < 100_000:\n    pass"
    ),
    "a subclass of list": (
        "class Stack(list):\n    pass\nstack = Stack([0])\n"
        "while stack[0] < 100_000:\n    stack[0] += 1"
    ),
    "an enclosing for": "for _ in range(100_000):\n    n = 0\n    while n < 2:\n        n += 1",
    "an inner for": "while True:\n    for _ in [0] * 500_000:\n        pass\n    break",
    "a generator in the test": "while not all(1 for _ in [0] * 500_000):\n    pass",
    "a yield": (
        "def zeros():\n    while True:\n        yield 0\nsum(itertools.islice(zeros(), 400_000))"
    ),
    "another thread": (
        "done = []\nthreading.Timer(0.05, done.append, [1]).start()\nwhile not done:\n    pass"
    ),
    "an alarm": (
        "done = []\nsignal.signal(signal.SIGALRM, lambda *_: done.append(1))\n"
        "signal.setitimer(signal.ITIMER_REAL, 0.05)\nwhile not done:\n    pass"
    ),
}
PRELUDE = """
import itertools, math, signal, sys, threading, time
sys.ticks = itertools.count()
calls = 0

def count_call():
    global calls
    calls += 1
    return calls

def peek():
    return calls

class Node:
    counted = 0
    def __init__(self, rest):
        self.rest = rest
    def is_last(self):
        return self.rest is None
    def count(self):
        Node.counted += 1
        return Node.counted

def work():
"""


def fate_of(body, watched_body=None):
    """Run the code in a child that is looked at all the time, and is killed after two seconds."""
    source, watched = (
        PRELUDE + textwrap.indent(text, "    ") for text in (body, watched_body or body)
    )
    with warnings.catch_warnings(action="ignore"):  # the child needs no other thread's locks
        child = os.fork()
    if not child:
        try:
            for number in signal.valid_signals():
                if callable(signal.getsignal(number)):
                    signal.signal(number, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_VIRTUAL, 2)
            watching._SECONDS_BEFORE_LOOKS = itertools.repeat(0.001)
            watching._EFFORT = 2000
            exec(source, namespace := {})
            watching.LoopWatch([watched], lambda: os._exit(STOPPED)).restart(is_running=True)
            namespace["work"]()
            os._exit(ENDED)
        finally:
            os._exit(BROKE)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.mark.parametrize("kind", ENDLESS)
def test_a_loop_that_repeats_itself_is_stopped(kind):
    assert fate_of(ENDLESS[kind]) == STOPPED


@pytest.mark.parametrize("kind", FINITE)
def test_a_loop_with_any_way_to_end_is_left_to_run(kind):
    assert fate_of(FINITE[kind]) == ENDED


def test_code_that_was_edited_is_not_judged_by_its_old_source():
    edited = FINITE["a counter that is consulted"]
    assert fate_of(edited, edited.replace("n < 200_000", "True")) == ENDED
