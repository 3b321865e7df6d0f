"""The shipped ONNX models, and the input they expect. `models.training` makes them."""
