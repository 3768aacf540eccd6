"""Machine-learning algorithms that show their work: `steps` yields each teaching step, `fit` the last model."""
