"""Word classes, phrases and what pronouns agree with, for concept maps and rubric drafts alike."""
