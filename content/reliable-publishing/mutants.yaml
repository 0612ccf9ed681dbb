format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - "publish.*: drop *Failed *"
      - 'publish.*: drop *("Sent", record)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "setup.py: drop connection.close()"
  - reason: The queue refunds is given, for trying things out. The exercise asks nothing of it.
    mutants:
      - 'setup.*: *"refunds", *'
      - "setup.*: limit queue refunds *"
      - 'setup.py: drop the option *"x-max-length": 2*'
      - 'setup.py: drop the option "x-overflow": *'
      - "setup.js: drop the option maxLength: 2"
      - "setup.js: drop the option overflow: *"
  - reason: That is the default.
    mutants:
      - 'setup.py: drop the option exchange_type="direct"'
      - 'publish.py: drop the option encoding="utf-8"'
  - reason: The exercise says nothing of a byte-order mark.
    mutants:
      - 'publish.py: drop the option encoding="utf-8-sig"'
  - reason: The two steps do not depend on each other.
    mutants:
      - "publish.*: swap *Failed * and *"
      - "publish.py: swap failures.append(record) and *"
  - reason: A listener that is left over sets a flag that nothing reads.
    mutants:
      - "publish.js: drop channel.off(*"
      - "publish.js: swap try * and channel.off(*"
  - reason: A channel fails only if billing is missing, and setup runs first.
    mutants:
      - 'publish.js: drop channel.on("error", *'
      - 'publish.js: swap channel.on("error", *'
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "setup.js: drop await connection.close()"
  - reason: The exercise says nothing of the exchange in a restart, and setup runs first.
    mutants:
      - "setup.py: flip durable=True in channel.exchange_declare(*"
      - "setup.js: flip durable: true in await channel.assertExchange(*"
