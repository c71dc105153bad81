// What the scripted agent says of a comment on the second line of cart.txt.

export const emptyCartVerdict = (thread) => ({
  id: thread.itemId,
  points_at: "The second line of the cart.",
  asks_for: "A guard against an empty cart.",
  rule: "R6",
  confidence: "high",
  reason: "Nothing checks the cart before it is paid for.",
  evidence: [{ path: "cart.txt", line: 2, quote: "cart 2", note: "No guard here." }],
  plan: {
    steps: "Add a guard against an empty cart to cart.txt.",
    kind: "logic-change",
    test_scenario: "Pay for an empty cart, and see it refused.",
  },
});
