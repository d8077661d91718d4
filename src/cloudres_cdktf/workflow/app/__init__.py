"""Running the app, and holding its output folder."""
