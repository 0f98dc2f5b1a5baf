"""Django finds this app's models from here."""
