"""Compare a student's figure with the reference's, by all that the reference draws.

fetching.py    gets a `Drawing` from the process that holds the figure
panels.py      pairs the panels, and compares their texts and scales: start here
alignment.py   puts two panels' marks on the same coordinates
series.py      points, bars, boxes and slices, and the labels and colours that group them
curves.py      lines and areas
pictures.py    heat maps, images and other shapes
extras.py      what the student drew beyond that: decoration, or not
pair.py        the two panels in hand, and the errors that all kinds of mark share
wording.py     texts, as they are compared and quoted
measuring.py   closeness, and the words for a place
summary.py     `drawn`, for a check that looks at a figure itself
"""
