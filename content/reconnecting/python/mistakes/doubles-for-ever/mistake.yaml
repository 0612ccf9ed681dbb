check: backs-off
