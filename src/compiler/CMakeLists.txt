weft_layer(compiler ON base)
