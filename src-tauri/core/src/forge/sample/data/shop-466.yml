number: 466
title: Lazy-load images
branch: lazy-images
body: The catalogue loads all 60 product photos at once. This leaves the ones below the fold for later.

commits:
  - message: Lazy-load product images
    ago: 140h
    edits:
      - path: src/catalogue/ProductGrid.tsx
        old: "alt={product.name}\n"
        new: "alt={product.name}\n            loading=\"lazy\"\n"
  - message: Reserve space for images that are still loading
    ago: 139h
    edits:
      - path: src/catalogue/ProductGrid.tsx
        old: "src={product.image}\n"
        new: "src={product.image}\n            width={320}\n            height={320}\n"

reviews:
  - by: reviewer-a
    ago: 3h
    state: approved
