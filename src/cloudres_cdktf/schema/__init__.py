"""A model of provider schemas, and the forms in which they are read and stored."""
