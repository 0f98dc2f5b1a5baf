"""Background tasks: commands that go on after the call that started them has returned."""
