"""Drives real processes while things break, then checks the promises. See docs/faults.md."""
