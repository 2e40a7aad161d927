"""The capstone. Its checks take any project, and are in `project_checks.py`."""
