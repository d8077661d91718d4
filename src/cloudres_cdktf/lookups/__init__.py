"""`lookup`: the values of a data source, for Python to loop and branch on."""
