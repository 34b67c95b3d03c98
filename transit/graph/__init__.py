"""The space-time event graph as immutable arrays."""
