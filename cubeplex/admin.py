"""Django looks here for this app's admin pages."""

import cubeplex.tidying.admin  # noqa: F401
