"""What course systems export: submissions, quizzes and gradebooks."""
