- repo: acme/shop
  number: 471
  title: Checkouts fail on a gateway timeout
  body: |
    When the gateway times out, the customer sees an error and most do not try again.

    ## Acceptance criteria

    - [ ] A charge that times out is tried again without the customer doing anything
    - [ ] A customer is never charged twice for one order
    - [ ] Support can see how many attempts an order took
