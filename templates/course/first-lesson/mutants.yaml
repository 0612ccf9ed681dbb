# `warren check --mutants` alters the solution by machine. These alterations are still right answers.
format: 1
harmless:
  - reason: The exercise asks for no output.
    mutants:
      - 'greet.*: drop *("Sent", greeting)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "greet.py: drop connection.close()"
  - reason: The exercise says nothing of a restart.
    mutants:
      - "greet.*: flip durable*"
