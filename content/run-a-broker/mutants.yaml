format: 1
harmless:
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "chat.py: drop connection.close()"
  - reason: That is the default.
    mutants:
      - "broker.js: drop the option hostname: *"
      - "broker.js: drop the option port: *"
  - reason: The two steps do not depend on each other.
    mutants:
      - "chat.js: swap keyboard.close() and *"
