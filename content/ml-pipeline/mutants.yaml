format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'producer.*: drop *("Sent", count, "customers")'
      - 'predictor.*: drop *("Predicted", *'
      - 'predictor.*: drop *("Rejected a malformed record:", *'
      - 'producer.*: swap for * and *("Sent", count, "customers")'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "producer.py: drop connection.close()"
  - reason: The line is printed at once after the acknowledgement, and the exercise sets no order.
    mutants:
      - "reporter.*: acknowledge first *"
  - reason: The exercise allows auto-ack in the reporter.
    mutants:
      - "reporter.*: use auto-ack"
  - reason: The customers are still random and valid.
    mutants:
      - 'producer.py: change * in "*": random.randint(*'
      - "producer.js: change * in *: between(*"
      - "producer.js: change 1 to 0 in const between = *"
      - "producer.js: change 0 to 1 in const oneOf = *"
      - "producer.js: change 1 to 2 in const oneOf = *"
  - reason: The exercise says nothing of a restart or a content type.
    mutants:
      - "*.py: drop the option delivery_mode=*"
      - "*.py: drop the option content_type=*"
      - "*.py: drop the option properties=*"
      - "*.js: flip persistent: true *"
      - "*.js: drop the option contentType: *"
  - reason: Any prefetch limit up to 500 is right.
    mutants:
      - "predictor.*: change 10 to * in *"
  - reason: The exercise always gives N.
    mutants:
      - "producer.*: change 5 to * in *count = *"
      - "producer.py: change 1 to 0 in count = *"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "producer.js: drop await connection.close()"
  - reason: JSON.parse turns a buffer into text by itself.
    mutants:
      - "*.js: leave bytes undecoded in *JSON.parse(*"
