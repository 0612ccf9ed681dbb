check: counts-once
