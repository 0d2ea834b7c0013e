weft_layer(backends/check ON hal interpreter)
