weft_layer(backends/cuda ON hal)
