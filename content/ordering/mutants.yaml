format: 1
harmless:
  - reason: The exercise asks for no output.
    mutants:
      - "worker.*: drop *Recorded*"
      - "worker.*: swap *Recorded*"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "*.py: drop connection.close()"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "*.js: drop await connection.close()"
  - reason: pika runs one callback at a time, and this one never requeues, so any prefetch keeps order.
    mutants:
      - "worker.py: *channel.basic_qos(*"
  - reason: Any wait of up to 30 seconds between tries is right.
    mutants:
      - "worker.*: drop *sleep(*"
      - "worker.*: change * in *sleep(*"
