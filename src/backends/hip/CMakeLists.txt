weft_layer(backends/hip ON backends/cuda)
