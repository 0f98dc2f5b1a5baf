"""`manage.py ask`: a terminal client of the REST API. It loads no Django, to start quickly."""
