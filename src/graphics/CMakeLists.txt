weft_layer(graphics ON device)
