"""From whatever was handed in to the statements worth running. Nothing is run here.

`reception.take_in` is the way in: files -> documents -> the choice of the work -> its program.
"""
