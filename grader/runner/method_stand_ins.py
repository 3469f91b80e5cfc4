"""Both ends of a stand-in for a method, which acts on a copy of an object's attributes.

One end runs in the student's process. The other runs in a process that holds the reference.
"""

import copy
import dis
from collections.abc import Callable
from types import FunctionType
from typing import Any

from grader.protocol import codec

Attributes = dict[str, Any]
# Whether the method returned its own object, what else it returned, and the attributes after it.
Outcome = tuple[bool, Any, Attributes]


def stand_in_method(name: str, own: Any, stand_in: Callable[[str, Any], Any]) -> Any:
    """Return a replacement for the student's method or property `own`, which may be None.

    `stand_in` makes a function that the reference answers, from its name and a fallback.
    """
    own_function = own.fget if isinstance(own, property) else own

    def method(target: Any, /, *args: Any, **kwargs: Any) -> Any:
        def as_the_student_has_it(_: Attributes, /, *args: Any, **kwargs: Any) -> Outcome:
            if own_function is None:
                raise AttributeError(f"`{name}` is not defined")
            return False, own_function(target, *args, **kwargs), {}

        ask = stand_in(name, as_the_student_has_it)
        returns_itself, value, attributes = ask(dict(vars(target)), *args, **kwargs)
        present = vars(target)
        for attribute, new in attributes.items():
            # What is unchanged stays the same object, which the caller may hold too.
            if attribute not in present or codec.encode(present[attribute]) != codec.encode(new):
                present[attribute] = new
        return target if returns_itself else value

    return own.getter(method) if isinstance(own, property) else method


def call_on_attributes(
    owner: Any, method: str, attributes: Attributes, /, *args: Any, **kwargs: Any
) -> Outcome | object:
    """Call the reference's method on an object that has a student's attributes.

    If it cannot work with them, the result is not data, and the student's own method answers.
    """
    target = object.__new__(owner)
    renamed = _reference_names(owner, attributes)
    vars(target).update(
        {renamed.get(name, name): value for name, value in copy.deepcopy(attributes).items()}
    )
    try:
        value = getattr(target, method)
        if not isinstance(getattr(owner, method), property):
            value = value(*args, **kwargs)
    except AttributeError:
        return object()
    students = {reference: student for student, reference in renamed.items()}
    after = {students.get(name, name): held for name, held in vars(target).items()}
    return value is target, None if value is target else value, after


def _reference_names(owner: Any, attributes: Attributes) -> dict[str, str]:
    """Pair, in order, the attributes that only one of the two classes has, if they are as many.

    A student may call `items` what the reference calls `_stack`. A false pairing fails the checks,
    and so earns nothing.
    """
    if not isinstance(owner.__init__, FunctionType):
        return {}
    steps = dis.get_instructions(owner.__init__)
    expected = dict.fromkeys(step.argval for step in steps if step.opname == "STORE_ATTR")
    missing = [name for name in expected if name not in attributes]
    unknown = [name for name in attributes if name not in expected]
    return dict(zip(unknown, missing, strict=True)) if len(missing) == len(unknown) else {}
