"""A whole class: intake, roster, policy, decisions, the store and the batch."""
