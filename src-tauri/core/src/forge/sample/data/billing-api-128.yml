number: 128
title: Export invoices
branch: export-invoices
body: Finance asked for a year's invoices as one CSV file.

commits:
  - message: Write invoices as CSV
    ago: 100h
    files:
      billing/export.py: |
        import csv
        import io

        from billing.models import Invoice


        def to_csv(invoices: list[Invoice]) -> str:
            out = io.StringIO()
            writer = csv.writer(out)
            writer.writerow(["number", "customer", "issued", "total"])
            for invoice in invoices:
                issued = invoice.issued.strftime("%m/%d/%y")
                writer.writerow([invoice.number, invoice.customer, issued, invoice.total])
            return out.getvalue()
  - message: Serve the export
    ago: 99h
    files:
      billing/routes.py: |
        from fastapi import APIRouter, Response

        from billing import store
        from billing.export import to_csv

        router = APIRouter()


        @router.get("/invoices")
        def list_invoices(year: int):
            return store.invoices(year)


        @router.get("/invoices.csv")
        def export_invoices(year: int):
            return Response(to_csv(store.invoices(year)), media_type="text/csv")

reviews:
  - by: reviewer-c
    ago: 73h
    threads:
      - path: billing/export.py
        text: strftime
        body: |
          nit: Use ISO dates. Half of finance will read 03/04 as the third of April.

          ```suggestion
                  issued = invoice.issued.isoformat()
          ```
      - path: billing/routes.py
        text: return Response(
        resolved: true
        body: Does this need to stream?
        replies:
          - by: me
            ago: 72h
            body: Our biggest year comes to 400 kB, so not yet.
          - by: reviewer-c
            ago: 71h
            body: Fair enough.
