number: 131
title: Prorate plan changes
branch: prorate
body: A customer who changes plan in the middle of a period now pays the difference for the remaining days only.

commits:
  - message: Calculate the prorated difference between plans
    ago: 54h
    files:
      billing/proration.py: |
        from datetime import date
        from decimal import Decimal

        from billing.models import Plan, Subscription


        def unused_share(subscription: Subscription, today: date) -> Decimal:
            """The part of the current period that is still to come."""
            days_left = (subscription.period_end - today).days
            return Decimal(days_left) / 30


        def prorate(subscription: Subscription, plan: Plan, today: date) -> Decimal:
            """What the customer owes for the change. A downgrade gives a credit."""
            share = unused_share(subscription, today)
            difference = float(plan.price) - float(subscription.plan.price)
            amount = round(difference * float(share), 2)
            return Decimal(amount)
  - message: wip
    ago: 53h
    files:
      billing/subscriptions.py: |
        from datetime import date

        from billing.models import Plan, Subscription
        from billing.proration import prorate


        def change_plan(subscription: Subscription, plan: Plan, today: date) -> None:
            subscription.adjustments.append(prorate(subscription, plan, today))
            subscription.plan = plan
  - message: Test an upgrade halfway through a period
    ago: 52h
    files:
      tests/test_proration.py: |
        from datetime import date
        from decimal import Decimal

        from billing.models import Plan, Subscription
        from billing.proration import prorate


        def test_upgrade_halfway_costs_half_the_difference():
            basic, team = Plan("Basic", Decimal(10)), Plan("Team", Decimal(30))
            subscription = Subscription(basic, date(2026, 4, 1), date(2026, 5, 1))
            assert prorate(subscription, team, date(2026, 4, 16)) == Decimal(10)

reviews:
  - by: gemini-code-assist
    ago: 51h
    body: |
      ## Code Review

      This pull request prorates plan changes. The structure is clear, and I left one comment on how amounts are rounded.
    threads:
      - path: billing/proration.py
        text: |
          difference = float(plan.price) - float(subscription.plan.price)
              amount = round(difference * float(share), 2)
              return Decimal(amount)
        body: |
          ![high](https://www.gstatic.com/codereviewagent/high-priority.svg)

          Keep money out of floating point. `Decimal(6.67)` is `6.66999999999999992…`, and that value ends up on the invoice.

          ```suggestion
              difference = plan.price - subscription.plan.price
              return (difference * share).quantize(Decimal("0.01"))
          ```
  - by: cursor
    ago: 50h
    body: |
      <!-- BUGBOT_REVIEW -->
      Cursor Bugbot has reviewed your changes and found 1 potential issue.
    threads:
      - path: billing/proration.py
        text: Decimal(days_left) / 30
        body: |
          ### Every period is assumed to last 30 days

          **Medium Severity**

          <!-- DESCRIPTION START -->
          `unused_share` divides by 30 whatever the period's length. A change on the first day of a 31-day month is charged 103% of the difference. Divide by the days from `period_start` to `period_end`.
          <!-- DESCRIPTION END -->

comments:
  - by: gemini-code-assist
    ago: 51h 5m
    body: |
      ## Summary of Changes

      Adds `prorate`, and records its result as an adjustment whenever a subscription changes plan.
  - by: reviewer-b
    ago: 20h
    body: Please reword the commit message "wip" before merging, since the changelog is made from these. Something like "Record an adjustment when a plan changes".
