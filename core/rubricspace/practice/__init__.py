"""Practice: signing students in, taking their drafts, giving feedback, and bringing drafts in for grading."""
