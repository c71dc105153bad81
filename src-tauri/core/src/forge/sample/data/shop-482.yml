number: 482
title: Retry failed payments
branch: retry-payments
body: |
  About 2% of checkouts fail on a gateway timeout, and most of those would go through a moment later.

  - Retries a failed charge with exponential backoff
  - Settles the order from the gateway's webhook

  Closes #471.

  ## Acceptance criteria

  - The wait between attempts grows, and has jitter
  - A declined card is not tried again

commits:
  - message: Add backoff helpers for payments
    ago: 31h
    files:
      src/payments/retry.ts: |
        import type { ChargeResult, GatewayError } from "../gateway/client";

        export const MAX_ATTEMPTS = 8;
        const BASE_DELAY_MS = 250;

        /** How long to wait after the given attempt, with jitter so that clients spread out. */
        export function backoff(attempt: number): number {
          const delay = BASE_DELAY_MS * 2 ** (attempt - 1);
          return delay / 2 + Math.random() * (delay / 2);
        }

        const RETRYABLE: GatewayError[] = ["timeout", "unavailable", "card_declined"];

        export function isRetryable(error: GatewayError): boolean {
          return RETRYABLE.includes(error);
        }
  - message: Add retry loop to chargeCard
    ago: 30h
    files:
      src/payments/charge.ts: |
        import { randomUUID } from "node:crypto";
        import { setTimeout as wait } from "node:timers/promises";
        import { type ChargeResult, gateway } from "../gateway/client";
        import { log } from "../log";
        import type { Order } from "../orders/store";
        import { backoff, isRetryable, MAX_ATTEMPTS } from "./retry";

        /** Charges the order's total, and tries again while the failure looks temporary. */
        export async function chargeCard(order: Order): Promise<ChargeResult> {
          for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
            const key = randomUUID();
            const res = await gateway.charge(order.total, { idempotencyKey: key });
            if (res.ok || !isRetryable(res.error)) return res;

            log.warn("charge failed", { order: order.id, error: res.error });
            await wait(backoff(attempt));
          }
          return { ok: false, error: "unavailable" };
        }
  - message: Settle orders from the payment webhook
    ago: 29h
    files:
      src/payments/webhook.ts: |
        import type { Request, Response } from "express";
        import { log } from "../log";
        import { orders } from "../orders/store";

        const STATUS = { "charge.succeeded": "paid", "charge.failed": "failed" } as const;

        export async function handleWebhook(req: Request, res: Response) {
          const event: { type: keyof typeof STATUS; orderId: string } = req.body;
          log.info("payment event", { type: event.type });

          const status = STATUS[event.type];
          if (status) {
            orders.setStatus(event.orderId, status);
          }
          res.sendStatus(204);
        }
  - message: Drop an unused import
    ago: 27h
    edits:
      - path: src/payments/retry.ts
        old: "{ ChargeResult, GatewayError }"
        new: "{ GatewayError }"

reviews:
  - by: coderabbitai
    ago: 28h
    commit: 3
    places:
      timeout: { path: src/gateway/client.ts, text: "AbortSignal.timeout" }
      log: { path: src/payments/charge.ts, text: "log.warn" }
      wait: { path: src/payments/charge.ts, text: "await wait" }
    body: |
      **Actionable comments posted: 4**

      > [!CAUTION]
      > Some findings are on lines that this pull request does not change, so they are listed here.
      >
      > <details>
      > <summary>⚠️ Outside diff range comments (1)</summary><blockquote>
      >
      > <details>
      > <summary>src/gateway/client.ts (1)</summary><blockquote>
      >
      > `{{timeout}}`: _⚠️ Potential issue_ | _🟡 Minor_
      >
      > **Shorten the timeout now that charges are retried**
      >
      > Eight attempts of 30 seconds each can hold a checkout open for four minutes.
      >
      > ```diff
      > -        signal: AbortSignal.timeout(30_000),
      > +        signal: AbortSignal.timeout(5_000),
      > ```
      >
      > </blockquote></details>
      >
      > </blockquote></details>

      <details>
      <summary>🧹 Nitpick comments (2)</summary><blockquote>

      <details>
      <summary>src/payments/charge.ts (2)</summary><blockquote>

      `{{log}}`: **Log the attempt number on failure**

      Without it, eight retries of one order read like eight separate failures.

      ```diff
      -    log.warn("charge failed", { order: order.id, error: res.error });
      +    log.warn("charge failed", { order: order.id, attempt, error: res.error });
      ```

      ---

      `{{wait}}`: **Skip the wait after the last attempt**

      The loop sleeps once more before giving up, which only delays the error page.

      </blockquote></details>

      </blockquote></details>
    threads:
      - path: src/payments/charge.ts
        text: const key = randomUUID();
        body: |
          _⚠️ Potential issue_ | _🔴 Critical_

          **Retries can charge the card twice**

          A new idempotency key is generated inside the loop for every attempt. If a request times out after the gateway accepted it, the retry counts as a new charge and the customer pays twice.

          <details>
          <summary>🤖 Prompt for AI Agents</summary>

          ```
          In src/payments/charge.ts, make chargeCard send the same idempotency key on
          every attempt for one payment.
          ```

          </details>

          <!-- This is an auto-generated comment by CodeRabbit -->
      - path: src/payments/webhook.ts
        text: "const event:"
        body: |
          _⚠️ Potential issue_ | _🟠 Major_

          **Webhook signature is never checked**

          `handleWebhook` trusts `req.body`, so anyone who knows the URL can mark an order as paid. Verify the gateway's signature before reading the event.

          <!-- This is an auto-generated comment by CodeRabbit -->
      - path: src/payments/retry.ts
        text: const delay =
        body: |
          _⚠️ Potential issue_ | _🟡 Minor_

          **Cap the backoff delay**

          The delay doubles without limit and reaches 32 seconds by the eighth attempt, while the customer watches a spinner.

          <details>
          <summary>Proposed fix</summary>

          ```diff
          -  const delay = BASE_DELAY_MS * 2 ** (attempt - 1);
          +  const delay = Math.min(BASE_DELAY_MS * 2 ** (attempt - 1), 4_000);
          ```

          </details>

          <!-- This is an auto-generated comment by CodeRabbit -->
      - path: src/payments/retry.ts
        text: import type
        body: |
          _🧹 Nitpick_ | _🔵 Trivial_

          **Remove the unused `ChargeResult` import**

          Nothing in this file refers to it.

          <!-- suggestion_start -->

          <details>
          <summary>📝 Committable suggestion</summary>

          ```suggestion
          import type { GatewayError } from "../gateway/client";
          ```

          </details>

          <!-- suggestion_end -->

          <!-- This is an auto-generated comment by CodeRabbit -->
  - by: reviewer-a
    ago: 26h
    state: changes_requested
    threads:
      - path: src/payments/charge.ts
        text: |
          const key = randomUUID();
              const res = await gateway.charge
        body: |
          Retries can charge the card twice. The idempotency key is generated inside the loop, so every attempt looks like a new charge. If the first request times out after the gateway accepted it, the customer pays twice.

          ```suggestion
              const key = `charge-${order.paymentId}`;
              const res = await gateway.charge(order.total, { idempotencyKey: key });
          ```
        replies:
          - by: me
            ago: 25h
            body: Doesn't the gateway deduplicate by order?
          - by: reviewer-a
            ago: 2h
            body: Only by `idempotencyKey`. Refunds had the same bug in March.
      - path: src/payments/webhook.ts
        text: orders.setStatus
        body: |
          Await the order update before responding.

          ```suggestion
              await orders.setStatus(event.orderId, status);
          ```
  - by: reviewer-b
    ago: 5h
    threads:
      - path: src/payments/webhook.ts
        text: orders.setStatus
        body: Await the order update before responding.
      - path: src/payments/retry.ts
        text: const RETRYABLE
        body: Should a declined card be retried at all? Some banks block a card after a few declines in a row.

comments:
  - by: coderabbitai
    ago: 28h 10m
    body: |
      <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
      <!-- walkthrough_start -->

      ## Walkthrough

      Card charges are now retried with exponential backoff, and the payment webhook sets the order's status.

      | File | Summary |
      |---|---|
      | `src/payments/retry.ts` | New backoff and retry helpers |
      | `src/payments/charge.ts` | Wraps the charge in a retry loop |
      | `src/payments/webhook.ts` | Marks orders as paid or failed |

      <!-- walkthrough_end -->
  - by: codecov
    ago: 26h 50m
    body: |
      ## Codecov Report

      Patch coverage is `84.00%` with `4 lines` in your changes missing coverage.

      | Files with missing lines | Patch % | Lines |
      |---|---|---|
      | src/payments/webhook.ts | 42.86% | 4 Missing |
