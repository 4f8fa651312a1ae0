"""Practice: taking students' drafts, giving feedback on them, and bringing them in for grading."""
