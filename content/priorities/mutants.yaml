format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'submit.*: drop *("Submitted", name)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "submit.py: drop connection.close()"
  - reason: The exercise says nothing of a wrong level, or of no names.
    mutants:
      - "submit.py: drop if len(sys.argv) < 3 *"
      - 'submit.py: drop sys.exit("Usage*'
      - "submit.py: change 3 to 2 in if len(sys.argv) < 3 *"
      - "submit.js: drop if (names.length === 0 *"
      - "submit.js: *process.exit(1)"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "submit.js: drop await connection.close()"
  - reason: The line still holds the body, and the exercise does not ask for plain text.
    mutants:
      - "printer.py: leave bytes undecoded *"
