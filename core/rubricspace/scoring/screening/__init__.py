"""Text that must earn nothing: copies, word lists, repetition and shuffles."""
