format: 1
harmless:
  - reason: The exercise asks for no output from order.
    mutants:
      - "order.*: *Placed*"
  - reason: The event is confirmed by then, and the exercise does not ask order to end.
    mutants:
      - "order.*: drop *connection.close()"
  - reason: The line comes in the same instant as the save.
    mutants:
      - "saga.*: swap save(*"
  - reason: The two steps do not depend on each other.
    mutants:
      - "saga.*: swap for *"
