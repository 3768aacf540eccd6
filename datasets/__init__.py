"""Built-in data, reading a user's table, and preparing it for a learner."""
