"""The public assignments that are imported. Nothing of theirs is kept here but their places."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class RealAssignment:
    """One assignment in a public repository."""

    name: str
    # The folder of its notebooks, from OWNER/REPOSITORY on.
    folder: str
    notebooks: tuple[str, ...]
    tool: Literal["otter", "nbgrader", "nbclient"]
    # The repository has only what students start from, so the solution is taken from --solutions.
    is_unsolved: bool = False
    # Folders, from `folder`, of the repository's own handout and of its solved copy with tests.
    handout: str = ""
    graded_copy: str = ""
    # Under nbclient, each question's name and some text that only its test cells have. Without
    # them, every cell that has an assertion is a test, and only the totals are compared.
    test_cells: dict[str, str] = field(default_factory=dict)
    # Other people's filled-in copies, from OWNER/REPOSITORY on.
    copies: tuple[str, ...] = ()


_DATA_8 = "sean-morris/otterizing-jupyter-notebooks/raw_notebooks/lab"
_INTRO_PY = "lukassnoek/introPy/intropy/solutions/week_1"
_ML_TUTORIAL = "pbutenee/ml-tutorial/source/1"
_PHYSICS = "UBC-Okanagan-Physics-Labs/Digital-Assessment-Techniques-CoP"
_WORKSHEETS = "UBC-DSCI/data-science-a-first-intro-python-worksheets"

# The readers were written with these at hand.
KNOWN = (
    RealAssignment("lab02", f"{_DATA_8}/lab02", ("lab02.ipynb",), "otter"),
    RealAssignment("lab03", f"{_DATA_8}/lab03", ("lab03.ipynb",), "otter"),
    RealAssignment(
        "intervals",
        "ds-modules/ecc-statistics/confidence_interval",
        ("confidence_interval.ipynb",),
        "otter",
        is_unsolved=True,
    ),
    RealAssignment("mrsa", "ds-modules/ecc-biology/mrsa", ("MRSA Data Analysis.ipynb",), "otter"),
    RealAssignment(
        "voting",
        "ds-modules/PS-88-21-DEV/lab/lab3",
        ("PS88_lab_week3.ipynb",),
        "otter",
        handout="dist/student",
        graded_copy="dist/autograder",
    ),
    RealAssignment("template", "TRU-CS/autograder/sample-jupyter", ("template.ipynb",), "otter"),
    RealAssignment(
        "hw02", "ORamiJav/data101-chemeketa/hw/hw02", ("hw02.ipynb",), "otter", graded_copy="."
    ),
    RealAssignment(
        "lab08",
        "BaiRuic/data100_sp22/lab/lab08",
        ("lab08.ipynb",),
        "otter",
        is_unsolved=True,
        graded_copy=".",
    ),
    RealAssignment(
        "regression",
        "CyizaLandry5/Linear-Regression",
        ("C1_W2_Linear_Regression.ipynb",),
        "nbclient",
        test_cells={
            "compute_cost": "compute_cost_test(",
            "compute_gradient": "compute_gradient_test(",
        },
    ),
    RealAssignment("images", "madclam/info113/source/HW1", ("01-images.ipynb",), "nbgrader"),
    RealAssignment(
        "arrays",
        "madclam/info113/source/HW1",
        ("00-introduction.ipynb", "02-tableaux.ipynb"),
        "nbgrader",
    ),
    RealAssignment(
        "worksheet",
        f"{_WORKSHEETS}/py_worksheet_intro",
        ("py_worksheet_intro.ipynb",),
        "nbgrader",
        is_unsolved=True,
    ),
)

# These were chosen by their kind alone, and first imported once the readers had been written.
FOUND_LATER = (
    RealAssignment(
        "anomalies",
        "swankim1159/anomaly_detection",
        ("Anomaly_Detection.ipynb",),
        "nbclient",
        test_cells={
            "estimate_gaussian": "estimate_gaussian_test(",
            "select_threshold": "select_threshold_test(",
        },
    ),
    RealAssignment(
        "kmeans",
        "Ahnaf970601/K-Means",
        ("Week8_KMeans_Assignment.ipynb",),
        "nbclient",
        test_cells={
            "find_closest_centroids": "find_closest_centroids_test(",
            "compute_centroids": "compute_centroids_test(",
        },
    ),
    RealAssignment(
        "learning", _ML_TUTORIAL, ("machine_learning.ipynb",), "nbclient", handout="../../release/1"
    ),
    RealAssignment(
        "recommending",
        _ML_TUTORIAL,
        ("recommendation_engine.ipynb",),
        "nbclient",
        handout="../../release/1",
    ),
    RealAssignment(
        "canum",
        "GroupeCalcul/canum-2018-nbgrader-demo/instructor/source/ps1",
        ("numpy.ipynb",),
        "nbclient",
    ),
    RealAssignment(
        "physics",
        _PHYSICS,
        ("Digital_Assessment_Techniques_Example_Jupyter_Notebook_otter.ipynb",),
        "otter",
    ),
    RealAssignment("basics", _INTRO_PY, ("1_python_basics.ipynb",), "nbgrader"),
    RealAssignment("ndarrays", _INTRO_PY, ("4_numpy.ipynb",), "nbgrader"),
    RealAssignment(
        "cleaning",
        "BMC-Intersectional-Data-Feminism/exercise-2-data-cleaning-and-analysis-eJam256",
        ("exercise2.ipynb",),
        "otter",
        graded_copy=".",
    ),
    RealAssignment(
        "ps1",
        "havardei/nbgrader-exercises/source/ps1",
        ("problem1.ipynb", "problem2.ipynb"),
        "nbgrader",
    ),
    RealAssignment(
        "eoas", "phaustin/eoas_nbgrader/source/Assign_1", ("NotebookStudent1.ipynb",), "nbgrader"
    ),
)
