"""Where each state is, and what is recorded about it."""
