// Optimizers and gradients.
R"cases(
given float[n, 3] x, double[m] z
x2, h2 = ai.onnx.preview.training.Adagrad(0.1, 0, x, x, x) -> float[n, 3]; float[n, 3]
x2, z2, v2, w2 = ai.onnx.preview.training.Momentum<alpha = 0.9, beta = 1.0, mode = "standard",
  norm_coefficient = 0.0>(0.1, 0, x, z, x, z, x, z) -> float[n, 3]; double[m]; float[n, 3]; double[m]
x2, v2, h2 = ai.onnx.preview.training.Adam(0.1, 0, x, x, x, x) -> float[n, 3]; float[n, 3]; float[n, 3]
x2, v2 = ai.onnx.preview.training.Adam(0.1, 0, x, x, x, x) -> error: it needs 4 inputs and 3 outputs
x2, h2 = ai.onnx.preview.training.Adagrad(0.1, 0, x, x) -> error: it needs 3 inputs and 2 outputs
t = ReduceSum(x) dx, dz = ai.onnx.preview.training.Gradient<xs = ["x", "z"], y = "t">(x, z)
  -> float[n, 3]; double[m]
)cases"
