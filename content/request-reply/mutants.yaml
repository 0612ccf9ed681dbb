format: 1
harmless:
  - reason: The exercise sets no prefetch limit.
    mutants:
      - "server.py: *channel.basic_qos(*"
      - "server.js: *channel.prefetch(*"
  - reason: No client waits for a day.
    mutants:
      - "server.*: expire the messages *"
      - "client.*: limit queue quotes with x-message-ttl"
      - "client.*: limit queue quotes with x-expires"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "client.py: drop connection.close()"
  - reason: The two steps do not depend on each other.
    mutants:
      - "client.*: swap *consume(* and for *"
      - "client.py: swap connection.close() and for *"
      - "client.js: swap clearTimeout(timer) and for *"
  - reason: The reply queue ends with the client, acknowledged or not.
    mutants:
      - "client.py: flip auto_ack=True *"
      - "client.js: flip noAck: true *"
  - reason: The client is closing, and a reply that still arrives may be printed.
    mutants:
      - "client.js: drop pending.clear()"
      - "client.js: swap pending.clear() and *"
  - reason: With no city, it ends a millisecond later.
    mutants:
      - "client.js: change 0 to 1 in const timer = * (2)"
  - reason: The line still holds the body, and the exercise does not ask for plain text.
    mutants:
      - "client.py: leave bytes undecoded *"
  - reason: As a key, a buffer stands for its text.
    mutants:
      - "server.js: leave bytes undecoded *"
  - reason: The client has ended long before then.
    mutants:
      - "client.js: give up when idle"
