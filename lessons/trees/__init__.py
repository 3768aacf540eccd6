"""What the tree lessons share. `regions` places any tree on the plane, so the ensemble lessons use it too."""
