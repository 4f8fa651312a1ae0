"""Marking a class: the queue, groups of like answers, consistency, and each mark's account."""
