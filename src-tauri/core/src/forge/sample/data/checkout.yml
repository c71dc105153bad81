repo: acme/shop
branch: retry-payments
edits:
  - path: src/payments/retry.ts
    old: '"unavailable", "card_declined"]'
    new: '"unavailable"]'
  - path: src/payments/charge.ts
    old: "    await wait(backoff(attempt));"
    new: "    if (attempt < MAX_ATTEMPTS) await wait(backoff(attempt));"
  - path: README.md
    old: catalogue, cart and checkout.
    new: catalogue, cart and checkout. A charge that fails is retried.
