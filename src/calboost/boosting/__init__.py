"""Internal. Weak learners, the boosting loop and calibration: arrays in, arrays out."""
