"""A package for each lesson, and for what a group shares: descending, separating, trees, ensembling, judging.

In a lesson, `__init__` has the settings, the presets and LESSON, `recording` runs the algorithm, `pictures` makes the
film, and `words` says what happens. A lesson that is several films in one has a module for each, with its own words.
"""
