"""Studies of an assignment: its sets of grades, their validation, and saved experiments."""
