// Operators that resample images, or pick regions of them.
R"cases(
given float[n, c, h, w] x, float[n, c, 4, 8] fixed, float[n, c, p, q] like, float[] any, float[4] scales,
      int64[4] sizes, int64[] list
y = Resize(x, "", [1.0, 1.0, 2.0, 0.5]) -> float[n, c, 2 * h, w // 2]
y = Resize<axes = [3, -2]>(x, "", [1.5, 3.0]) -> float[n, c, 3 * h, 3 * w // 2]
y = Resize(fixed, "", [1.0, 1.0, 0.6, 0.7]) -> float[n, c, 2, 5]
y = Resize(x, "", [1.0, 1.0, 0.6, 1.0]) -> float[n, c, ?, w]
s = Shape(like) y = Resize(x, "", "", s) -> float[n, c, p, q]
y = Resize<axes = [2, 3]>(x, "", "", [5, 7]) -> float[n, c, 5, 7]
y = Resize<axes = [2, 3], keep_aspect_ratio_policy = "not_larger">(fixed, "", "", [6, 6]) -> float[n, c, 3, 6]
y = Resize<axes = [2, 3], keep_aspect_ratio_policy = "not_smaller">(fixed, "", "", [6, 6]) -> float[n, c, 6, 12]
y = Resize<axes = [2, 3], keep_aspect_ratio_policy = "not_larger">(x, "", "", [6, 6]) -> float[n, c, ?, ?]
y = Resize(x, "", scales) -> float[?, ?, ?, ?]
y = Resize(x, "", "", sizes) -> float[?, ?, ?, ?]
y = Resize(any, "", "", [1, 2, 3]) -> float[1, 2, 3]
y = Resize(any, "", "", list) -> float[]
# Runtimes disagree on whether the crop changes the size.
y = Resize<axes = [3], coordinate_transformation_mode = "tf_crop_and_resize">(x, [0.0, 0.5], [2.0])
  -> float[n, c, h, ?]
opset 11: none = Constant<value = float[0] {}>() s = Shape(like) y = Resize(x, none, none, s) -> float[n, c, p, q]
opset 10: y = Resize(x, [1.0, 1.0, 2.0, 3.0]) -> float[n, c, 2 * h, 3 * w]
y = Resize(x) -> error: it needs scales or sizes
y = Resize(x, "", [2.0, 2.0]) -> error: it has 2 sizes or scales for 4 axes
y = Resize<axes = [4]>(x, "", [2.0]) -> error: the axis 4 is out of range
opset 9: y = Upsample(x, [1.0, 1.0, 2.0, 3.0]) -> float[n, c, 2 * h, 3 * w]
opset 7: y = Upsample<scales = [1.0, 1.0, 2.0, 3.0]>(x) -> float[n, c, 2 * h, 3 * w]
opset 1: y = Upsample<height_scale = 2.0, width_scale = 3.0>(x) -> float[n, c, 2 * h, 3 * w]
y = CenterCropPad<axes = [-1, 2]>(x, [5, 7]) -> float[n, c, 7, 5]
s = Shape(like) y = CenterCropPad(x, s) -> float[n, c, p, q]

given float[n, c, h, w] x, float[n, p, q, 2] grid, float[n, c, d, h, w] volume, float[n, p, q, r, 3] deep,
      float[n, p, q, 3] wrong, float[] any, float[n, 2, 3] theta, float[n, 3, 4] theta3, int64[] list
y = GridSample(x, grid) -> float[n, c, p, q]
y = GridSample(volume, deep) -> float[n, c, p, q, r]
y = GridSample(any, grid) -> float[n, ?, p, q]
y = GridSample(any, any) -> float[]
y = GridSample(x, wrong) -> error: the grid's coordinates and axes
s = Shape(x) y = AffineGrid(theta, s) -> float[n, h, w, 2]
s = Shape(volume) y = AffineGrid(theta3, s) -> float[n, d, h, w, 3]
y = AffineGrid(theta, list) -> float[]
y = AffineGrid(theta, [1, 2, 3]) -> error: 'size' needs 4 or 5 entries

given float[n, c, h, w] x, float[r, 4] regions, int64[r] images, float[r, 5] both, float[2, 4] two,
      int64[3] three, float[n, k, 4] boxes, float[n, c, k] scores, uint8[k] file
y = RoiAlign<output_height = 2, output_width = 3>(x, regions, images) -> float[r, c, 2, 3]
y = RoiAlign(x, two, three) -> error: the numbers of regions
y = MaxRoiPool<pooled_shape = [2, 3]>(x, both) -> float[r, c, 2, 3]
y = NonMaxSuppression(boxes, scores, [2]) -> int64[?, 3]
y = ImageDecoder(file) -> uint8[?, ?, 3]
y = ImageDecoder<pixel_format = "Grayscale">(file) -> uint8[?, ?, 1]
given float[n, c, h, w] x, float[n, a, b, 2] grid, float[r, 4] boxes, int32[r] owners
y = com.microsoft.GridSample(x, grid) -> float[n, c, a, b]
y = com.ms.internal.nhwc.GridSample(x, grid) -> float[n, a, b, w]
crop = Cast<to = 6>([5, 7]) y = com.microsoft.CropAndResize(x, boxes, owners, crop) -> float[r, c, 5, 7]
y = com.microsoft.nchwc.Upsample<scales = [1, 1, 2, 3]>(x) -> float[n, c, 2 * h, 3 * w]
)cases"
