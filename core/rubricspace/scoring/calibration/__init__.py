"""Scores moved onto a teacher's scale, from the grades that they gave."""
