"""A small assignment that is written as a notebook, and ways to answer it."""

import nbformat
from nbformat import v4

from grader.authoring.scaffold import start_course
from grader.authoring.stubs import write_stubs
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.model.course import Assignment


class Text(str):
    """A Markdown cell."""


class Raw(str):
    """A raw cell."""


def write_notebook(file, *cells):
    makers = {Text: v4.new_markdown_cell, Raw: v4.new_raw_cell, str: v4.new_code_cell}
    nodes = [makers[type(c)](str(c)) if isinstance(c, str) else c for c in cells]
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=nodes, metadata={"author": "SECRET metadata"}), file)
    return file


PRICES = [
    Raw("# ASSIGNMENT\ntitle: Prices\nlimits: {seconds: 2}"),
    Text("# Prices"),
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\n"
    "table = pd.DataFrame({'size': [1.0, 2, 3, 6], 'price': [2.0, 5, 5, 13.25]})",
    Raw("# QUESTION\nname: first\npoints: 1"),
    Text("Set `t` to the mean size."),
    v4.new_code_cell(
        "t = table['size'].mean()  # SOLUTION",
        outputs=[v4.new_output("stream", name="stdout", text="SECRET output")],
    ),
    "# TEST\n# weight: 0\nassert isinstance(t, float)",
    "# HIDDEN TEST\nassert t == 3, 'SECRET message'",
    Raw("# QUESTION\nname: centred\npoints: 2\nhints: [Subtract.]"),
    Text("Set `centred` to the table, with `t` taken off each size."),
    "# BEGIN SOLUTION\ncentred = table.assign(size=table['size'] - t)  # SECRET\n# END SOLUTION",
    "# TEST\n# weight: 0\ncentred.shape\n# OUTPUT\n# (4, 2)",
    "# HIDDEN TEST\ndef test_centred(agrees):\n    agrees.centred",
    Raw("# QUESTION\nname: second\npoints: 1"),
    Text("Now set `t` to the mean price."),
    "t = table['price'].mean()  # SOLUTION",
    "# TEST\n# weight: 0\nassert t > 0",
    "# HIDDEN TEST\nassert np.isclose(t, 6.3125)",
    Raw("# QUESTION\nname: spread\npoints: 2"),
    Text("Write `spread`, the largest value less the smallest."),
    "def spread(values):\n    return max(values) - min(values)  # SOLUTION",
    "# TEST\ndef test_spread(agrees):\n    agrees.spread([1, 5, 2])",
    "# HIDDEN TEST\ndef test_spread(agrees, rng):\n    agrees.spread(list(rng.normal(size=9)))",
    Raw("# QUESTION\nname: width\npoints: 1"),
    Text("Set `width` to the spread of the prices."),
    "width = spread(table['price'])  # SOLUTION",
    "# TEST\n# weight: 0\nassert width > 0",
    "# HIDDEN TEST\nassert width == 11.25",
    Raw("# QUESTION\nname: fig\npoints: 1"),
    Text("Draw price against size."),
    "fig, ax = plt.subplots()\nax.scatter(table['size'], table['price'])  # SOLUTION",
    "# TEST\n# weight: 0\nassert fig.axes[0].has_data()",
    "# HIDDEN TEST\ndef test_fig(agrees):\n    agrees.fig",
    Raw("# QUESTION\nname: picture\npoints: 1\nwritten: true"),
    Text("Draw the prices as bars."),
    "plt.bar(range(4), table['price'])  # SOLUTION",
    Raw("# QUESTION\nname: why\npoints: 1\nwritten: true\nwords: 8"),
    Text("Why is the last so dear?"),
    Text("# SOLUTION\nSECRET prose"),
]
RIGHT = {
    "first": "t = 3.0",
    "centred": "centred = table.copy()\ncentred['size'] -= t",
    "second": "t = table.price.sum() / 4",
    "spread": "def spread(values):\n    return np.ptp(np.array(values))",
    "width": "width = spread(table.price)",
    "fig": "fig, ax = plt.subplots()\nax.plot(table['size'], table.price, 'o')",
    "picture": "plt.bar(range(4), table.price)\nplt.show()",
    "why": "It is the largest.",
}


def course_with(root, name, cells):
    course = start_course(root)
    write_notebook(course.source(name), *cells)
    write_stubs(course, Assignment(name, course.exercises / name))
    return course


def answered(file, answers):
    """A handout's notebook, with each question's answer cell filled in."""
    notebook = nbformat.read(file, 4)
    for cell in notebook.cells:
        noted = cell.metadata.statgrade
        if noted.role == "answer" and noted.question in answers:
            cell.source = answers[noted.question]
    return notebook


def graded(grader, notebook, folder):
    """Hand a notebook in, and grade it."""
    file = folder / grader.assignment.notebook.name
    nbformat.write(notebook, file)
    work = Packer(grader.assignment).pack([on_disk(file)]).read()
    return grader.assess(work)
