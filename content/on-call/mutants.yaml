format: 1
harmless:
  - reason: The exercise lets a worker hold up to five photos.
    mutants:
      - "worker.*: change 1 to 2 in *prefetch*"
  - reason: The exercise says that the queues exist already.
    mutants:
      - "worker.*: drop *declare(channel)"
disallowed:
  - variant: quorum-queues
    reason: The queues exist already, and the exercise says that their declarations stay as they are.
