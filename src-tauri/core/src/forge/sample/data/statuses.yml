- pull: "acme/shop#482"
  mergeable: clean
  requested: [reviewer-c]
  checks:
    - { name: codecov/patch, state: failed }
    - { name: build, state: passed }
    - { name: lint, state: passed }
    - { name: unit tests, state: passed }
    - { name: deploy preview, state: skipped }

- pull: "acme/shop#479"
  mergeable: conflicting
  checks:
    - { name: build, state: passed }
    - { name: lint, state: passed }
    - { name: unit tests, state: passed }

- pull: "acme/shop#466"
  mergeable: clean
  requested: [reviewer-a, reviewer-b]
  checks:
    - { name: build, state: passed }
    - { name: lint, state: passed }
    - { name: unit tests, state: passed }

- pull: "acme/billing-api#131"
  mergeable: clean
  requested: [reviewer-c]
  checks:
    - { name: pytest (3.13), state: pending }
    - { name: pytest (3.12), state: passed }
    - { name: ruff, state: passed }

- pull: "acme/billing-api#128"
  mergeable: clean
  checks:
    - { name: pytest (3.12), state: passed }
    - { name: pytest (3.13), state: passed }
    - { name: ruff, state: passed }

- pull: "acme/ui-kit#57"
  mergeable: clean
  checks:
    - { name: visual snapshots, state: pending }
    - { name: build, state: passed }
    - { name: unit tests, state: passed }
