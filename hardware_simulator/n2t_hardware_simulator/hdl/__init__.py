"""From .hdl files to checked chips: tokenizer, parser, wiring, ordering, and the library that drives them."""
