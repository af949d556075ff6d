"""Neural networks: backpropagation, convolution and attention."""
