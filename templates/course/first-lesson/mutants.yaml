# `warren check --mutants` alters the solution by machine. These alterations are still right answers.
format: 1
harmless:
  - reason: The exercise asks for no output.
    mutants:
      - 'greet.*: drop *("Sent", greeting)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "greet.py: drop connection.close()"
  - reason: The greeting is sent, and the exercise does not ask the program to end.
    mutants:
      - "greet.js: drop await connection.close()"
  - reason: The exercise says nothing of a restart.
    mutants:
      - "greet.*: flip durable*"
