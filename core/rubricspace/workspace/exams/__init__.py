"""Exams: assignments with the same students, made from one export of a quiz."""
