"""Two pictures on one wall. Many pairs of faces cannot exist, so both sides are chosen together."""
