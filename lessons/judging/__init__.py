"""What the lessons share that judge a learner: by metrics, on folds, over a grid, or on fewer features."""
