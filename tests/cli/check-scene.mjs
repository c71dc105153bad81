// What the tests of failing checks share: a small project, and the log of a job that fails in it.

import { jobLog } from "../stand-in/index.mjs";

export const SECRET = "hunter2-staging-9f";

export const cart = (rounding = "Math.round") =>
  `export function total(prices) {\n  const sum = prices.reduce((all, price) => all + price, 0);\n  return ${rounding}(sum);\n}\n`;

export const PROJECT = [
  { message: "Add the total", files: { "src/cart.js": cart() } },
  { message: "Add the till", files: { "src/till.js": "export const open = true;\n" } },
];

/** A test fails with `message` at line 3 of the cart, between much output that passes. */
export function failingLog(message = "Math.rund is not a function", test = "rounds the total") {
  const passing = (from) =>
    Array.from({ length: 300 }, (_, index) => `  ✓ keeps order ${from + index} (1 ms)`).join("\n");
  const output = [
    `connecting to postgres://shop:${SECRET}@db.example/shop`,
    passing(0),
    "FAIL test/cart.test.js",
    `  ● ${test}`,
    "",
    `    TypeError: ${message}`,
    `    while using postgres://shop:${SECRET}@db.example/shop`,
    "",
    "      at total (/home/runner/work/app/app/src/cart.js:3:15)",
    "",
    "Tests:       1 failed, 300 passed, 301 total",
  ];
  return jobLog({ run: "npm test", output: output.join("\n") });
}

export const NETWORK_LOG = jobLog({
  run: "npm ci",
  output:
    "npm error code ECONNRESET\nnpm error network request to https://registry.example/a failed, reason: read ECONNRESET",
});

export const fails = (pull, options) =>
  pull.check({ name: "test", state: "FAILURE", log: failingLog(), ...options });
