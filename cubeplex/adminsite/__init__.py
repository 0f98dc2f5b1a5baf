"""Django admin as a whole: its index, its search box, the audit log, and its limits."""
