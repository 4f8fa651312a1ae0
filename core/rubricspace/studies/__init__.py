"""Studies of a rubric and its scores: design, validation and experiments."""
