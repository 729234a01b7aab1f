"""The page's drawings. They are SVG paths made from bit masks, so many runs cost no more."""
