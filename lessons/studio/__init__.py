"""What is done with any lesson: reading its link, filming it, sweeping, comparing and exporting it."""
