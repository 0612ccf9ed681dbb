format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'new_task.*: drop *("Queued", task)'
      - 'worker.*: *("Working on", task)*'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "new_task.py: drop connection.close()"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "new_task.js: drop await connection.close()"
