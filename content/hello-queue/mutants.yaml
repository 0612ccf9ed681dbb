format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'send.*: drop *("Sent", body)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "send.py: drop connection.close()"
  - reason: The line is printed at once after the acknowledgement, and the exercise sets no order.
    mutants:
      - "receive.*: acknowledge first *"
  - reason: The exercise allows auto-ack.
    mutants:
      - "receive.*: use auto-ack"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "send.js: drop await connection.close()"
