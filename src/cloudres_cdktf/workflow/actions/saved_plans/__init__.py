"""`diff --save` and `deploy --plan`: plans that are reviewed first, and applied later."""
