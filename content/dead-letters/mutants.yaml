format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'order.*: drop *("Ordered", order)'
      - "cook.py: drop print(error)"
      - "cook.js: drop console.log(error.message)"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "setup.py: drop connection.close()"
      - "order.py: drop connection.close()"
  - reason: The line is printed at once after the acknowledgement, and the exercise sets no order.
    mutants:
      - "inspector.*: acknowledge first *"
  - reason: The exercise sets no prefetch limit.
    mutants:
      - "inspector.py: *channel.basic_qos(*"
      - "inspector.js: *channel.prefetch(*"
  - reason: The limits are the queue's, and the exercise does not say how many orders a cook may hold.
    mutants:
      - "cook.py: *channel.basic_qos(*"
      - "cook.js: *channel.prefetch(*"
  - reason: A quorum queue keeps every message, persistent or not.
    mutants:
      - "order.js: flip persistent: true *"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "setup.js: drop await connection.close()"
      - "order.js: drop await connection.close()"
  - reason: The line still holds the body, and the exercise does not ask for plain text.
    mutants:
      - "inspector.py: leave bytes undecoded *"
