- pull: "acme/shop#482"
  requested: [reviewer-c]

- pull: "acme/shop#466"
  requested: [reviewer-b]

- pull: "acme/billing-api#131"
  requested: [reviewer-c]
