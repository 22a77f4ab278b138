channels:
  - conda-forge
dependencies:
  - golangci-lint=2.12
  - mypy
  - ruff
