repo: acme/shop
message: Take card payments at checkout
files:
  README.md: |
    # Shop

    The Acme storefront: catalogue, cart and checkout.

    This repository belongs to Redress's sample project. Nothing in it leaves your machine.
  .claude/review-suppressions.yml: |
    suppressions:
      - pattern: "magic number"
        file: ".test."
        reason: "Tests spell out their expected values on purpose"
  src/server.ts: |
    import express from "express";
    import { signIn } from "./auth/sign-in";
    import { verifySignature } from "./gateway/signature";
    import { handleWebhook } from "./payments/webhook";

    export const app = express();

    // The signature covers the raw bytes, so it is checked before the JSON is parsed.
    app.use("/webhooks", express.raw({ type: "application/json" }), verifySignature);
    app.post("/webhooks/payments", handleWebhook);

    app.use(express.json());
    app.post("/sign-in", signIn);
  src/log.ts: |
    type Fields = Record<string, unknown>;

    const write = (level: string) => (message: string, fields: Fields = {}) =>
      console.log(JSON.stringify({ level, message, ...fields }));

    export const log = { info: write("info"), warn: write("warn") };
  src/gateway/client.ts: |
    export type GatewayError = "timeout" | "unavailable" | "card_declined" | "card_expired";

    export type ChargeResult = { ok: true; chargeId: string } | { ok: false; error: GatewayError };

    export const gateway = {
      /** The gateway deduplicates by idempotency key alone, for 24 hours. */
      async charge(cents: number, options: { idempotencyKey: string }): Promise<ChargeResult> {
        try {
          const response = await fetch(`${process.env.GATEWAY_URL}/charges`, {
            method: "POST",
            headers: { "Idempotency-Key": options.idempotencyKey },
            body: JSON.stringify({ cents }),
            signal: AbortSignal.timeout(30_000),
          });
          return await response.json();
        } catch {
          return { ok: false, error: "timeout" };
        }
      },
    };
  src/gateway/signature.ts: |
    import { createHmac, timingSafeEqual } from "node:crypto";
    import type { RequestHandler } from "express";

    export const verifySignature: RequestHandler = (req, res, next) => {
      const expected = createHmac("sha256", process.env.GATEWAY_SECRET!).update(req.body).digest();
      const given = Buffer.from(req.get("Gateway-Signature") ?? "", "hex");
      if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
        return res.sendStatus(401);
      }
      req.body = JSON.parse(req.body);
      next();
    };
  src/orders/store.ts: |
    import { db } from "@acme/db";

    export interface Order {
      id: string;
      /** New each time the customer submits the payment form. */
      paymentId: string;
      total: number;
      status: "pending" | "paid" | "failed";
    }

    export const orders = {
      setStatus: (id: string, status: Order["status"]): Promise<void> => db.update("orders", id, { status }),
    };
  src/payments/charge.ts: |
    import { randomUUID } from "node:crypto";
    import { type ChargeResult, gateway } from "../gateway/client";
    import type { Order } from "../orders/store";

    export async function chargeCard(order: Order): Promise<ChargeResult> {
      return gateway.charge(order.total, { idempotencyKey: randomUUID() });
    }
  src/payments/webhook.ts: |
    import type { Request, Response } from "express";
    import { log } from "../log";

    export async function handleWebhook(req: Request, res: Response) {
      log.info("payment event", { type: req.body.type });
      res.sendStatus(204);
    }
  src/cart/store.ts: |
    import { redis } from "@acme/db";

    export interface Line {
      sku: string;
      quantity: number;
      inStock: number;
    }

    export interface Cart {
      lines: Line[];
      coupon?: string;
    }

    export async function loadCart(owner: string): Promise<Cart> {
      return JSON.parse((await redis.get(`cart:${owner}`)) ?? '{"lines":[]}');
    }

    export async function saveCart(owner: string, cart: Cart) {
      await redis.set(`cart:${owner}`, JSON.stringify(cart));
    }
  src/auth/sign-in.ts: |
    import { authenticate } from "@acme/auth";
    import type { Request, Response } from "express";

    export async function signIn(req: Request, res: Response) {
      const user = await authenticate(req.body.email, req.body.password);
      if (!user) return res.sendStatus(401);

      req.session.userId = user.id;
      res.redirect("/cart");
    }
  src/catalogue/ProductGrid.tsx: |
    import type { Product } from "@acme/catalogue";

    export function ProductGrid({ products }: { products: Product[] }) {
      return (
        <ul className="grid">
          {products.map((product) => (
            <li key={product.sku}>
              <img
                src={product.image}
                alt={product.name}
              />
            </li>
          ))}
        </ul>
      );
    }
