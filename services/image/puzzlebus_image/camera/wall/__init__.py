"""Compares a photograph of a built wall with its plan.

plan  the stickers of one side as it is seen, with `GAP` where there is no cube
pose  where each cube of the plan is in the photograph
"""
