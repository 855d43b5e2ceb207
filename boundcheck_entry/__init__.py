"""Where the command and the pytest plugin start.

`verify` is a name that projects use too, so nothing here imports it before making sure whose it is.
"""
