check: saves-in-one-write
