check: recovers
