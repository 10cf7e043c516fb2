version: "3"

vars:
  MODULES: . cmd/jostle-temporal examples/benchmarks
  CRATES: sdk/rust examples/plugins/bayes examples/plugins/money examples/benchmarks/plugins/guests/rust plugins/testdata/fixture

tasks:
  build:
    desc: Build bin/jostle
    env: { CGO_ENABLED: "0" }
    cmd: go build -trimpath -o bin/ ./cmd/jostle

  test:
    desc: Run the tests that need only Go
    cmd: go test ./...

  test:race:
    desc: Run the concurrent packages under the race detector
    vars:
      # These repeat a run many times for a statistic, and would take most of the time.
      SLOW: TrueMinimum|LongTextTries|RarelyCalledDifferent|TenthOfTheCalls
      # This has one goroutine, and the detector slows its regex twentyfold, which nears the time limit of a search.
      LONG_REGEX: LongReplyInSmallChunks
    cmd: CGO_ENABLED=1 go test -race -skip '{{.SLOW}}|{{.LONG_REGEX}}' ./engine ./engine/internal/pool ./engine/internal/pipeline ./engine/internal/predict ./rules

  test:integration:
    desc: Run the tests that need the tools of .ci/install and the public data
    vars:
      TAGGED: { sh: "git grep -l --untracked '^//go:build integration' -- '*.go' ':!cmd/jostle-temporal' | xargs dirname | sort -u | sed 's|^|./|' | xargs" }
      NAMES: { sh: "git grep -lz --untracked '^//go:build integration' -- '*_test.go' | xargs -0 grep -ohP '^func \\KTest\\w+' | sort -u | paste -sd'|'" }
    cmds:
      - go test -tags integration -timeout 15m -run '^({{.NAMES}})$' {{without (splitList " " .TAGGED) "./plugins" "./engine/internal/stats" | join " "}}
      # In these two the tag also widens the plain tests.
      - go test -tags integration ./plugins ./engine/internal/stats

  test:temporal:
    desc: Run jostle-temporal against a real server
    dir: cmd/jostle-temporal
    cmd: go test -tags integration .

  lint:
    desc: Check format, types and style
    deps: [lint:go, lint:python, lint:rust, lint:js]

  lint:go:
    env:
      # Cached findings hold the path of the checkout that made them, and `nolint` is looked for there.
      GOLANGCI_LINT_CACHE: "{{.ROOT_DIR}}/.golangci_cache"
    cmds:
      - test -z "$(gofmt -l .)"
      - for: { var: MODULES } # golangci-lint includes go vet
        cmd: cd {{.ITEM}} && go mod tidy -diff && GOGC=400 golangci-lint run
      - GOOS=wasip1 GOARCH=wasm go vet ./sdk/... ./examples/plugins/clinical ./rules/wasmexport ./cmd/internal/checker ./examples/edge

  lint:python:
    cmds:
      - ruff check
      - ruff format --check --exclude docs
      - mypy --config-file .ci/mypy.ini

  lint:js:
    dir: sdk/js
    cmds:
      - npm run --silent lint
      - npx biome ci --error-on-warnings --config-path . ../ts ../../plugins/build/script ../../plugins/testdata/script ../../examples/benchmarks/plugins/guests/ts
      - npx tsc -p ../ts

  lint:rust:
    cmds:
      - for: { var: CRATES }
        cmd: cd {{.ITEM}} && cargo fmt --check && cargo clippy -q --target wasm32-unknown-unknown -- -D warnings

  generate:
    desc: Rewrite the editor schema and the reference page, and add new names to docs/api.txt
    cmds:
      - go test ./rules/suite -run TestSchemaIsFresh -update
      - go test ./cmd/internal/cli -update

  bench:
    desc: Rerun every comparison, or those named after --
    dir: examples/benchmarks
    cmd: go run . {{.CLI_ARGS}}

  release:
    desc: Write the archives of a release to dist
    requires: { vars: [VERSION] }
    cmd: go run ./cmd/internal/release -version {{.VERSION}}
