"""Studying: the queue, the exam, exercises, tickets and offline use."""
