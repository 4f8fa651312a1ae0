"""Which of a rubric's ideas and misconceptions an answer states, and in how much detail."""
