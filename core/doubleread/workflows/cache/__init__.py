"""Whatever is derived declares its `inputs`, and is good while their stamp stays the same.

`stored` keeps rows for each document in the project file, and `figures` whole results in memory.
"""
