#!/usr/bin/env python
"""CubePlex's command line."""

from cubeplex.cli import main

if __name__ == "__main__":
    main()
