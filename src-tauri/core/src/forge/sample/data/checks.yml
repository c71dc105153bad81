- pull: "acme/shop#482"
  jobs:
    - { name: build, required: true }
    - { name: test, required: true }
    - { name: deploy preview, state: skipped }
    - name: lint
      required: true
      fails_while:
        - { path: src/payments/webhook.ts, text: "orders.setStatus(" }
      log: |
        ##[group]Run actions/checkout@v4
        with:
          repository: acme/shop
        ##[endgroup]
        Syncing repository: acme/shop
        ##[group]Run npm ci
        npm ci
        shell: /usr/bin/bash -e {0}
        ##[endgroup]

        added 412 packages, and audited 413 packages in 6s

        found 0 vulnerabilities
        ##[group]Run npm run lint
        npm run lint
        shell: /usr/bin/bash -e {0}
        ##[endgroup]

        > shop@1.0.0 lint
        > eslint src

        /home/runner/work/shop/shop/src/payments/webhook.ts
          {{line}}:5  error  Promises must be awaited, or end with a call to .catch  @typescript-eslint/no-floating-promises

        ✖ 1 problem (1 error, 0 warnings)

        ##[error]Process completed with exit code 1.
        Post job cleanup.
        Cleaning up orphan processes

- pull: "acme/shop#479"
  jobs:
    - { name: build, required: true }
    - { name: lint, required: true }
    - name: test
      required: true
      fails_while:
        - { path: src/cart/merge.test.ts, text: "expect(mergeCarts(mugs(8), mugs(5)).lines[0].quantity).toBe(13)" }
        - { path: src/cart/merge.test.ts, text: 'const mugs = (quantity: number) => ({ lines: [{ sku: "mug", quantity, inStock: 12 }] });' }
        - { path: src/cart/merge.ts, text: "const quantity = Math.min(before + line.quantity, line.inStock)" }
      log: |
        ##[group]Run actions/checkout@v4
        with:
          repository: acme/shop
        ##[endgroup]
        Syncing repository: acme/shop
        ##[group]Run npm ci
        npm ci
        shell: /usr/bin/bash -e {0}
        ##[endgroup]

        added 412 packages, and audited 413 packages in 7s

        found 0 vulnerabilities
        ##[group]Run npm test
        npm test
        shell: /usr/bin/bash -e {0}
        ##[endgroup]

        > shop@1.0.0 test
        > vitest run

         RUN  v3.2.4 /home/runner/work/shop/shop

         ❯ src/cart/merge.test.ts (1 test | 1 failed) 9ms
           × adds up the quantities of one product 8ms

        ⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯

         FAIL  src/cart/merge.test.ts > adds up the quantities of one product
        AssertionError: expected 12 to be 13 // Object.is equality

        - Expected
        + Received

        - 13
        + 12

         ❯ src/cart/merge.test.ts:{{line}}:58

        ⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯

         Test Files  1 failed (1)
              Tests  1 failed (1)

        ##[error]Process completed with exit code 1.
        Post job cleanup.
        Cleaning up orphan processes

- pull: "acme/shop#466"
  jobs:
    - { name: build, required: true }
    - { name: lint, required: true }
    - { name: test, required: true }

- pull: "acme/billing-api#131"
  jobs:
    - { name: pytest (3.13), state: pending }
    - { name: pytest (3.12) }
    - { name: ruff }

- pull: "acme/billing-api#128"
  jobs:
    - { name: pytest (3.12) }
    - { name: pytest (3.13) }
    - { name: ruff }

- pull: "acme/ui-kit#57"
  jobs:
    - { name: build }
    - { name: test }
    - name: visual snapshots
      is_flaky_up_to: 2
      log: |
        ##[group]Run actions/checkout@v4
        with:
          repository: acme/ui-kit
        ##[endgroup]
        Syncing repository: acme/ui-kit
        ##[group]Run npm ci
        npm ci
        shell: /usr/bin/bash -e {0}
        ##[endgroup]
        npm error code ECONNRESET
        npm error network request to https://packages.example/playwright-core failed, reason: read ECONNRESET
        npm error network This is a problem related to network connectivity.
        ##[error]Process completed with exit code 1.
        Post job cleanup.
        Cleaning up orphan processes

- pull: "acme/ui-kit#52"
  jobs:
    - { name: build, required: true }
    - name: eslint
      required: true
      fails_while:
        - { path: src/TextField.tsx, text: "import { Button }" }
      log: |
        ##[group]Run npm run lint
        npm run lint
        shell: /usr/bin/bash -e {0}
        ##[endgroup]

        > ui-kit@1.0.0 lint
        > eslint src

        /home/runner/work/ui-kit/ui-kit/src/TextField.tsx
          {{line}}:10  error  'Button' is defined but never used  @typescript-eslint/no-unused-vars

        ✖ 1 problem (1 error, 0 warnings)

        ##[error]Process completed with exit code 1.
