format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - "mailer.*: drop *{address}: *"
  - reason: No email waits inside the mailer, so it may hold any number.
    mutants:
      - "mailer.py: *channel.basic_qos(*"
      - "mailer.js: *channel.prefetch(*"
