"""The app, and the steps from its tree to the output folder."""
