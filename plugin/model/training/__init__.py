"""From hidden ties to a calibrated logistic regression."""
