number: 479
title: Merge guest carts
branch: merge-guest-carts
body: Signing in used to throw away whatever a guest had put in the cart. Now the two carts are merged.

commits:
  - message: Add mergeCarts
    ago: 76h
    files:
      src/cart/merge.ts: |
        import type { Cart, Line } from "./store";

        /** Combines a guest's cart with the one saved in their account. */
        export function mergeCarts(saved: Cart, guest: Cart): Cart {
          const lines = new Map<string, Line>();
          for (const line of [...saved.lines, ...guest.lines]) {
            const before = lines.get(line.sku)?.quantity ?? 0;
            lines.set(line.sku, { ...line, quantity: before + line.quantity });
          }

          return { lines: [...lines.values()], coupon: saved.coupon };
        }
      src/cart/merge.test.ts: |
        import { expect, test } from "vitest";
        import { mergeCarts } from "./merge";

        const mugs = (quantity: number) => ({ lines: [{ sku: "mug", quantity, inStock: 12 }] });

        test("adds up the quantities of one product", () => {
          expect(mergeCarts(mugs(8), mugs(5)).lines[0].quantity).toBe(13);
        });
  - message: Merge the guest's cart on sign-in
    ago: 75h
    edits:
      - path: src/auth/sign-in.ts
        old: |
          from "express";
        new: |
          from "express";
          import { mergeCarts } from "../cart/merge";
          import { loadCart, saveCart } from "../cart/store";
      - path: src/auth/sign-in.ts
        old: |2
            req.session.userId = user.id;
        new: |2
            const guest = await loadCart(req.session.id);
            console.log("merging carts", req.body, guest);
            await saveCart(user.id, mergeCarts(await loadCart(user.id), guest));

            req.session.userId = user.id;
  - message: Remove debug output
    ago: 50h
    edits:
      - path: src/auth/sign-in.ts
        old: "  console.log(\"merging carts\", req.body, guest);\n"
        new: ""

reviews:
  - by: copilot-pull-request-reviewer
    ago: 74h
    commit: 2
    body: |
      ## Pull request overview

      Keeps a guest's cart on sign-in by merging it with the cart saved in the account.

      ### Reviewed changes

      Copilot reviewed 3 out of 3 changed files in this pull request and generated 2 comments.
    threads:
      - path: src/cart/merge.ts
        text: lines.set(
        body: |
          The merged quantity can exceed the stock limit. Each cart was checked on its own, but their sum is not, so checkout fails later.
          ```suggestion
              const quantity = Math.min(before + line.quantity, line.inStock);
              lines.set(line.sku, { ...line, quantity });
          ```
      - path: src/cart/merge.test.ts
        text: "inStock: 12"
        body: "[nitpick] The magic number 12 could be a named constant, to make its meaning clear."
  - by: reviewer-b
    ago: 52h
    commit: 2
    threads:
      - path: src/auth/sign-in.ts
        text: console.log
        body: This prints the password to the logs. Please take it out.
      - path: src/auth/sign-in.ts
        text: await saveCart
        body: Does the guest's cart stay in Redis for ever after this?
        replies:
          - by: me
            ago: 49h
            body: No, the nightly job deletes the carts of expired sessions.
          - by: reviewer-b
            ago: 47h
            body: Makes sense, thanks!
  - by: reviewer-c
    ago: 22h
    threads:
      - path: src/cart/merge.ts
        text: "coupon: saved.coupon"
        body: Merging drops the guest's coupon. Someone who enters a code and then signs in to pay loses the discount, so the guest's should win when there is one.
  - by: reviewer-a
    ago: 7h
    body: |
      Could you move cart storage behind an interface? Sign-in now needs a running Redis in its tests. A follow-up is fine if you would rather keep this one small.
  - by: reviewer-b
    ago: 5h
    state: approved
    body: Looks good to me now.
