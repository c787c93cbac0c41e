"""Finds what a photograph is of: its people, animals or thing, their faces, and their outline.

`analysing` is the way in, and sees that no picture is analysed twice. `finding` shows the steps.
"""
