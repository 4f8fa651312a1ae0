"""An assignment's files of answers: checking a new one, putting right who is who, and removing one."""
