version: "2"

run:
  build-tags: [integration, trino]

linters:
  default: standard
  enable:
    - misspell
    - nolintlint
    - unconvert
  settings:
    misspell:
      mode: restricted # Comments only: tests misspell names on purpose.
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
