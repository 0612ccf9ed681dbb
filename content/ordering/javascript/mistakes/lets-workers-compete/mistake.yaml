check: one-at-a-time
