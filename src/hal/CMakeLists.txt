weft_layer(hal ON compiler)
