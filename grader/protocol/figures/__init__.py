"""Reading what a matplotlib figure shows, in the process that holds it, as data that can cross.

    drawing.py    the data, and its encoding
    reading.py    figures, panels and axes
    artists.py    the marks that each of matplotlib's artists draws
    boxes.py      box plots, which matplotlib keeps only as separate lines
    legends.py    which marks each entry of a legend names
    looks.py      colours, dashes and markers, which tell one series from another
    watching.py   the figures that a call draws without returning them

matplotlib is optional, so no module here imports it until there is a figure to read.
"""
