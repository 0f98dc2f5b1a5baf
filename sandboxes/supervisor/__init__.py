"""What runs inside a sandbox, as its pid 1. It may import only the standard library."""
