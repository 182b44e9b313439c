"""The finding half of the loop: plan, search, grade, follow leads, and name what is missing."""

DEADLINE = "the deadline passed"
"""The `stop_reason` of a run that was cut short."""
