"""The compiled searches. Each runs on one direction of time and does not know which."""
