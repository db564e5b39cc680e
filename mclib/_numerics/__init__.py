"""What is careful or quick rather than instructive."""
