- pull: "acme/shop#482"
  mergeable: clean
  requested: [reviewer-c]

- pull: "acme/shop#479"
  mergeable: conflicting

- pull: "acme/shop#466"
  mergeable: clean
  requested: [reviewer-b]

- pull: "acme/billing-api#131"
  mergeable: clean
  requested: [reviewer-c]

- pull: "acme/billing-api#128"
  mergeable: clean

- pull: "acme/ui-kit#57"
  mergeable: clean
