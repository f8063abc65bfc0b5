"""Who matters to a list of subjects. It imports neither numba nor scikit-learn, as `connect` must be quick."""
