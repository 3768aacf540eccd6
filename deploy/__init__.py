"""Several replicas of the app behind nginx: `python -m deploy`."""
