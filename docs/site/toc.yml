root: README
subtrees:
  - caption: Building blocks
    entries: [glob: "notebooks/0[0-3]_*"]
  - caption: Architectures
    entries: [glob: "notebooks/0[4-8]_*"]
  - caption: Transfer learning
    entries: [glob: "notebooks/09_*", glob: "notebooks/1[0-2]_*"]
  - caption: Beyond convolutions
    entries: [glob: "notebooks/1[34]_*"]
  - caption: Use it
    entries: [glob: "notebooks/1[56]_*"]
  - caption: Beyond the lecture
    entries: [glob: "notebooks/1[7-9]_*", glob: "notebooks/[2-9]*"]
  - caption: For students
    entries:
      - file: docs/install
      - file: docs/your-work
      - file: docs/own-images
      - file: docs/troubleshooting
  - caption: For teachers
    entries:
      - file: docs/teaching
      - file: docs/assignments
      - file: docs/maintaining
  - caption: Reference
    entries:
      - file: docs/results
      - file: docs/data
      - file: data/README
      - file: docs/utils
      - file: docs/credits
      - file: CHANGELOG
