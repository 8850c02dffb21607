version: "2"

run:
  allow-parallel-runners: true
  build-tags: [long, plugins]

linters:
  default: standard
  disable:
    - govet # scripts/lint runs go vet itself.
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        producer:
          files: ["${base-path}/producer/**"]
          deny:
            - {pkg: github.com/hookqueue/hookqueue/consumer, desc: the roles never import each other}
            - {pkg: github.com/hookqueue/hookqueue/cli, desc: "imports run one way: cli, a role, shared"}
        consumer:
          files: ["${base-path}/consumer/**"]
          deny:
            - {pkg: github.com/hookqueue/hookqueue/producer, desc: the roles never import each other}
            - {pkg: github.com/hookqueue/hookqueue/cli, desc: "imports run one way: cli, a role, shared"}
        shared:
          files: ["${base-path}/shared/**"]
          deny:
            - {pkg: github.com/hookqueue/hookqueue/producer, desc: shared knows no role}
            - {pkg: github.com/hookqueue/hookqueue/consumer, desc: shared knows no role}
            - {pkg: github.com/hookqueue/hookqueue/cli, desc: "imports run one way: cli, a role, shared"}
        domain:
          files: ["${base-path}/shared/webhook/**", "!$test"]
          deny:
            - {pkg: github.com/hookqueue/hookqueue, desc: the domain imports nothing of ours}
        sql:
          files: ["$all", "!${base-path}/shared/store/**", "!${base-path}/test/**", "!${base-path}/bench/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: all SQL is in shared/store}
        amqp:
          files: ["$all", "!${base-path}/shared/broker/**", "!${base-path}/test/**", "!${base-path}/bench/**", "!$test"]
          deny:
            - {pkg: github.com/rabbitmq/amqp091-go, desc: all AMQP is in shared/broker}
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 25
    gosec:
      excludes:
        - G104 # errcheck does this.
        - G115 # Flags every integer conversion.
        - G404 # Jitter and seeded tests need no secure randomness.
  exclusions:
    presets: [comments, std-error-handling]
    rules:
      # Tests start programs, hold made-up secrets and build SQL.
      - path: (^test/|^bench/|_test\.go$)
        linters: [gosec]
      # Tables have the user's prefix, so queries are put together; values always go as parameters.
      - path: ^shared/store/
        text: "G20[12]"

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
