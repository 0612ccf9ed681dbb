format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'emit_log.*: drop *("Logged", line)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "emit_log.py: drop connection.close()"
  - reason: A line is only for those who listen now, and they take it at once.
    mutants:
      - "emit_log.*: expire the messages *"
  - reason: The two steps do not depend on each other.
    mutants:
      - "receive_logs.*: swap *bind* and *consume(*"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "emit_log.js: drop await connection.close()"
  - reason: The line still holds the body, and the exercise does not ask for plain text.
    mutants:
      - "receive_logs.py: leave bytes undecoded *"
