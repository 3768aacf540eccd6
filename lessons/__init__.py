"""A module for each lesson: its settings, presets and words, and how its steps become a film."""
