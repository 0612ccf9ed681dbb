format: 1
harmless:
  - reason: That is the default.
    mutants:
      - "tasks.py: drop the option broker=*"
