format: 1
harmless:
  - reason: The exercise asks for no such output.
    mutants:
      - 'post.*: drop *("Posted", notice)'
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "post.py: drop connection.close()"
