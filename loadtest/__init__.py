"""Load tests on k6. See docs/load-testing.md."""
