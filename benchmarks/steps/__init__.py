"""Every step of each algorithm, against scikit-learn: python -m benchmarks.steps [part of a name]"""
