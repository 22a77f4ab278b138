version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - nilerr
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
    rules:
      # avo is meant to be read as assembly, through dot imports.
      - path: kernels/avo/
        text: dot.imports
formatters:
  enable:
    - gofmt
