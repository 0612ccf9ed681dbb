format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'burst.*: drop *("Sent", amount)'
  - reason: The line is printed at once after the acknowledgement, and the exercise sets no order.
    mutants:
      - "take.*: acknowledge first *"
  - reason: take fetches one reading at a time, so auto-ack removes no other.
    mutants:
      - "take.*: use auto-ack"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "burst.py: drop connection.close()"
      - "take.py: drop connection.close()"
  - reason: amqplib buffers what it cannot send yet, and 10,000 readings fit.
    mutants:
      - 'burst.js: drop *await once(channel, "drain")'
  - reason: The line still holds the body, and the exercise does not ask for plain text.
    mutants:
      - "take.py: leave bytes undecoded *"
