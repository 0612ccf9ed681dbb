check: one-project
