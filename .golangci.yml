version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      locale: ""
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: indent-error-flow
        - name: error-strings
    # Imports run cmd → stream → detector → internal, and cmd → training → detector.
    depguard:
      rules:
        stream:
          files: ["**/stream/**"]
          deny: [{pkg: github.com/deadpan/deadpan/training}]
        training:
          files: ["**/training/**"]
          deny: [{pkg: github.com/deadpan/deadpan/stream}]
        detector:
          files: ["**/detector/**", "${base-path}/internal/**"]
          deny: [{pkg: github.com/deadpan/deadpan/stream}, {pkg: github.com/deadpan/deadpan/training}]
        internal:
          files: ["${base-path}/internal/**"]
          deny: [{pkg: github.com/deadpan/deadpan/detector}]
        kafka-go:
          files: ["!**/stream/broker/**"]
          deny: [{pkg: github.com/segmentio/kafka-go}]
        prose:
          files: ["!**/internal/postag/**"]
          deny: [{pkg: github.com/jdkato/prose}]
        gorgonia:
          files: ["!**/training/**"]
          deny: [{pkg: gorgonia.org}]
formatters:
  enable: [gofmt]
