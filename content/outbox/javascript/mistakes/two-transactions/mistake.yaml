check: saves-both-or-neither
