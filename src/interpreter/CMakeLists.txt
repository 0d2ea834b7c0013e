weft_layer(interpreter ON compiler)
