"""The scripts behind the stored results in `datasets/results/`."""
