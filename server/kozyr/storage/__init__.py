"""Where tables are kept.

`interface` says what a store does. Modules such as `changes` and `ratings` keep rows of their own
through it, so the layers above write no SQL.
"""
