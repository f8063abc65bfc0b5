"""Who matters to a list of subjects. No numba or scikit-learn here, as `connect` must be quick."""
