"""A student's reviews, day, exam, exercises and tickets."""
