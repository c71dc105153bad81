repo: acme/billing-api
message: Bill subscriptions monthly
files:
  README.md: |
    # Billing API

    Plans, subscriptions and invoices for Acme.

    This repository belongs to Redress's sample project. Nothing in it leaves your machine.
  billing/models.py: |
    from dataclasses import dataclass, field
    from datetime import date
    from decimal import Decimal


    @dataclass
    class Plan:
        name: str
        price: Decimal


    @dataclass
    class Subscription:
        plan: Plan
        period_start: date
        period_end: date
        adjustments: list[Decimal] = field(default_factory=list)


    @dataclass
    class Invoice:
        number: str
        customer: str
        issued: date
        total: Decimal
  billing/subscriptions.py: |
    from billing.models import Plan, Subscription


    def change_plan(subscription: Subscription, plan: Plan) -> None:
        subscription.plan = plan
  billing/routes.py: |
    from fastapi import APIRouter

    from billing import store

    router = APIRouter()


    @router.get("/invoices")
    def list_invoices(year: int):
        return store.invoices(year)
