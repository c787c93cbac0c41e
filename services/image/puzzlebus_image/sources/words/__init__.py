"""Words as stickers: the fonts, and the ways to set a text in them."""
