format: 1
harmless:
  - reason: The exercise does not say how many shots a worker may hold.
    mutants:
      - "worker.*: change 1 to * in *prefetch*"
      - "worker.*: drop *prefetch*"
      - "worker.*: swap *prefetch* and *consume*"
  - reason: The exercise lets it print at any time after the rendering.
    mutants:
      - "worker.*: swap bill(shot) and *Rendered*"
      - "worker.js: swap *Rendered* and acknowledge(*"
  - reason: No command of the script fails.
    mutants:
      - "place.sh: drop set -e"
  - reason: With no time-out, HAProxy keeps an idle connection for ever.
    mutants:
      - "haproxy.cfg: drop timeout *"
