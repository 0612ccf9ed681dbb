format: 1
harmless:
  - reason: Any prefetch above 0 is right.
    mutants:
      - "scorer.*: change 100 to *"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "setup.py: drop connection.close()"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "setup.js: drop await connection.close()"
  - reason: In a stream an acknowledgement only gives credit. The bookmark says what is done.
    mutants:
      - "scorer.*: acknowledge first*"
  - reason: JSON.parse turns a buffer into text by itself.
    mutants:
      - "scorer.js: leave bytes undecoded *"
