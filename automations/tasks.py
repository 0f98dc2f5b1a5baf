"""Celery finds this app's tasks from here."""
