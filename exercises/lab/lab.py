# The code cells of a notebook
# Generated from the source notebook. Edit that, and run `statgrade stubs`.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
# Cell 2
# Run this first. In Colab, first upload lab.zip with the folder icon on the left.

# Cell 3
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

cards = pd.read_csv("data/Default.csv")
X = pd.DataFrame({"balance": cards["balance"], "student": (cards["student"] == "Yes").astype(int)})
y = (cards["default"] == "Yes").astype(int)
cards.head()

# Cell 6
scatter, ax = plt.subplots()
...

# End of question scatter: scatter
# Cell 9
boxes, ax = plt.subplots()
...

# End of question boxes: boxes
# Cell 12
mixture, ax = plt.subplots()
...

# End of question mixture: mixture
# Cell 16
lda = ...

# End of question lda: lda
# Cell 19
logistic = ...

# End of question logistic: logistic
# Cell 22
residuals = ...

# End of question residuals: residuals
# Cell 25
deviance_drop = ...
degrees_of_freedom = ...

# End of question deviance_drop: deviance_drop, degrees_of_freedom
# Cell 29
heat_map, ax = plt.subplots()
...

# End of question heat_map: heat_map
# Cell 32
type_1_error = ...
type_2_error = ...
power = ...

# End of question power: type_1_error, type_2_error, power
# Cell 35
thresholds = np.linspace(0.01, 0.5, 50)

# Cell 36
error_curves, ax = plt.subplots()
...

# End of question error_curves: error_curves
# Cell 39
roc, ax = plt.subplots()
...
auc = ...

# End of question roc: roc, auc
# Start of question your_figure
# Cell 43
...

# End of question your_figure:
# Start of question when_lda
# End of question when_lda:
