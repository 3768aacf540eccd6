"""What the tree lessons share. `diagram` and `regions` draw any tree, so the ensemble lessons use them too."""
