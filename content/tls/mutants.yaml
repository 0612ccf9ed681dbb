format: 1
harmless:
  - reason: The exercise asks for no output.
    mutants:
      - 'send.*: drop *("Sent", text)'
      - 'send.py: swap with * and print("Sent", text)'
  - reason: The broker confirms the message before it answers the close.
    mutants:
      - "send.js: drop await channel.waitForConfirms()"
      - "send.js: swap channel.sendToQueue(* and await channel.waitForConfirms()"
  - reason: The two steps do not depend on each other.
    mutants:
      - "send.py: swap channel.confirm_delivery() and channel.queue_declare(*"
