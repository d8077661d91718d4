"""`PythonAsset`: a function's code and its dependencies in one archive."""
