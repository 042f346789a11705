"""Images, palettes, sprite sheets and masks, and the file formats that hold them."""
