format: 1
harmless:
  - reason: The exercise asks for no output.
    mutants:
      - "*: drop print(*"
      - "*: drop console.log(*"
      - "*: swap *print(*"
      - "*: swap *console.log(*"
  - reason: Both are in one transaction.
    mutants:
      - "order.*: swap *INSERT*"
  - reason: Any pause of a few seconds or less is right.
    mutants:
      - "relay.py: change 1 to * in connection.sleep(1)"
      - "relay.js: change 1000 to * in await sleep(1000)"
  - reason: The two steps do not depend on each other.
    mutants:
      - "relay.py: swap channel.confirm_delivery() and *"
      - "relay.*: swap for *"
  - reason: JSON.parse turns a buffer into text by itself.
    mutants:
      - "warehouse.js: leave bytes undecoded *"
