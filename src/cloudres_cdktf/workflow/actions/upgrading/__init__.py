"""`cloudres provider upgrade`: moves providers, and tells what their new schemas mean for the app."""
