"""The figures that the papers' texts give. They stand beside ours, and are never our results."""

DOI = (
    "Eric Doi, Low-rank decomposition and logistic regression methods for link prediction in terrorist"
    " networks, 2010"
)
ASPLUND = "Alexander Asplund and William Fedus, CSE 255 Assignment 9, 2015"

PIT_COUNTS = {
    "people": 244,
    "attributes": 612,
    "rows": 851,
    "linked pairs": 840,
    "all pairs": 29_646,
    "colleague rows": 487,
    "congregate rows": 180,
    "contact rows": 114,
    "family rows": 136,
}
WEST_BANK_COUNTS = {"people": 47, "attributes": 34, "linked pairs": 25, "all pairs": 1_081}

PIT_RANK, WEST_BANK_RANK = 9, 1
# The ends of the axes of Doi's Figures 2 and 3. The curves' own values are not in the text.
PIT_ERROR_AXIS, WEST_BANK_ERROR_AXIS = "0.264 to 0.282", "0.075 to 0.095"

# Doi's section 8, as [actual, predicted] with his "F" first.
DOI_CONFUSION = ((436, 25), (44, 346))

# Asplund and Fedus's Tables 1 and 2: AUC and its standard deviation.
EXISTENCE_AUCS = {
    "SVD-dot + D-pt": (0.87, 0.03),
    "SVD-pt + D-pt": (0.83, 0.01),
    "SVD-pt": (0.83, 0.02),
    "Laplace SVD-dot + D-pt": (0.79, 0.03),
    "D-pt": (0.65, 0.03),
}
CLASSIFICATION_AUCS = {
    "SVD-pt": (0.93, 0.03),
    "Laplace SVD-pt": (0.92, 0.02),
    "SVD-pt + D-pt": (0.91, 0.03),
    "SVD-dot + D-pt": (0.78, 0.04),
    "D-pt": (0.66, 0.03),
}

# Their Table 3, as shares of the pairs, and the figures that their text gives for the same models.
EXISTENCE_FINAL = {
    "true negatives": 0.942,
    "false positives": 0.030,
    "false negatives": 0.006,
    "true positives": 0.022,
    "recall": 0.79,
    "precision": 0.42,
    "AUC": 0.93,
    "C": 117,
}
CLASSIFICATION_FINAL = {
    "true negatives": 0.451,
    "false positives": 0.007,
    "false negatives": 0.078,
    "true positives": 0.464,
    "recall": 0.86,
    "precision": 0.99,
    "accuracy": 0.92,
    "AUC": 0.87,
    "C": 33.7,
}
