"""What `manage.py up` is made of. Nothing that stays resident here imports Django."""
