// The operators of ai.onnx.ml.
R"cases(
given float[n, 2] x, float[2] one, int64[n, 2] ids, string[n] words, int64[k] picks, float[] any,
      map(string, double) named, map(int64, float) numbered
y = ai.onnx.ml.Binarizer|Normalizer(x) -> float[n, 2]
y = ai.onnx.ml.Imputer<imputed_value_int64s = [0]>(ids) -> int64[n, 2]
y = ai.onnx.ml.Scaler<offset = [0.0], scale = [2.0]>(ids) -> float[n, 2]
opset 3: y, scores = ai.onnx.ml.TreeEnsembleClassifier<classlabels_strings = ["p", "q", "r"]>(x)
  -> string[n]; float[n, 3]
opset 3: y, scores = ai.onnx.ml.TreeEnsembleClassifier<classlabels_int64s = [0, 1]>(x) -> int64[n]; float[n, 2]
opset 3: y = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 3>(x) -> float[n, 3]
opset 3: y = ai.onnx.ml.TreeEnsembleRegressor(x) -> float[n, ?]
y = ai.onnx.ml.TreeEnsemble<n_targets = 3, tree_roots = [0], leaf_targetids = [0], leaf_weights = float[1] {1},
  nodes_featureids = [0], nodes_modes = uint8[1] {0}, nodes_splits = float[1] {0}, nodes_trueleafs = [1],
  nodes_truenodeids = [0], nodes_falseleafs = [1], nodes_falsenodeids = [0]>(x) -> float[n, 3]
y, scores = ai.onnx.ml.LinearClassifier<coefficients = [1.0, 2.0], intercepts = [0.0], classlabels_ints = [0, 1]>(x)
  -> int64[n]; float[n, 2]
y, scores = ai.onnx.ml.LinearClassifier<coefficients = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0],
  intercepts = [0.0, 0.0, 0.0], classlabels_strings = ["p", "q", "r"]>(one) -> string[1]; float[1, 3]
y, scores = ai.onnx.ml.SVMClassifier<classlabels_ints = [0, 1]>(x) -> int64[n]; float[n, 2]
y, scores = ai.onnx.ml.SVMClassifier<classlabels_ints = [0, 1, 2, 3], prob_a = [1.0]>(x) -> int64[n]; float[n, 4]
# There is a score for each class or for each pair of them, by the kind of machine.
y, scores = ai.onnx.ml.SVMClassifier<classlabels_ints = [0, 1, 2, 3]>(x) -> int64[n]; float[n, 4]
y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 2.0, 3.0, 4.0], targets = 2>(x) -> float[n, 2]
y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 2.0]>(any) -> float[?, 1]
y = ai.onnx.ml.SVMRegressor<coefficients = [1.0, 2.0], rho = [0.0], kernel_params = [1.0, 1.0, 1.0]>(x) -> float[n, 1]
y = ai.onnx.ml.LinearRegressor(1.0) -> error: rank
y = ai.onnx.ml.ArrayFeatureExtractor(x, picks) -> float[n, k]
y = ai.onnx.ml.ArrayFeatureExtractor(x, ids) -> float[n, 2 * n]
# For rank 1, ONNX Runtime adds an axis and onnx does not.
y = ai.onnx.ml.ArrayFeatureExtractor(one, picks) -> float[1, k]
y = ai.onnx.ml.CastMap(numbered) -> float[]
y = ai.onnx.ml.CastMap<cast_to = "TO_INT64">(numbered) -> int64[]
y = ai.onnx.ml.CastMap<cast_to = "TO_STRING">(numbered) -> string[]
y = ai.onnx.ml.CategoryMapper<cats_int64s = [0], cats_strings = ["p"]>(ids) -> string[n, 2]
y = ai.onnx.ml.CategoryMapper<cats_int64s = [0], cats_strings = ["p"]>(words) -> int64[n]
opset 1: y = ai.onnx.ml.LabelEncoder<classes_strings = ["p"]>(words) -> int64[n]
y = ai.onnx.ml.LabelEncoder<keys_int64s = [0], values_strings = ["p"]>(ids) -> string[n, 2]
y = ai.onnx.ml.LabelEncoder<keys_strings = ["p"], values_int64s = [0]>(words) -> int64[n]
y = ai.onnx.ml.LabelEncoder<keys_strings = ["p"], values_floats = [0.5]>(words) -> float[n]
y = ai.onnx.ml.LabelEncoder<keys_strings = ["p"], values_tensor = int16[1] {3}>(words) -> int16[n]
y = ai.onnx.ml.DictVectorizer<string_vocabulary = ["p", "q"]>(named) -> double[1, 2]
y = ai.onnx.ml.DictVectorizer<int64_vocabulary = [1, 2, 3]>(numbered) -> float[1, 3]
y = ai.onnx.ml.FeatureVectorizer<inputdimensions = [2, 3]>(x, x) -> float[n, 5]
y = ai.onnx.ml.OneHotEncoder<cats_int64s = [0, 1, 2]>(ids) -> float[n, 2, 3]
y = ai.onnx.ml.OneHotEncoder<cats_strings = ["p", "q"]>(words) -> float[n, 2]
y = ai.onnx.ml.ZipMap<classlabels_strings = ["p", "q"]>(x) -> seq(map(string, float[]))
y = ai.onnx.ml.ZipMap<classlabels_int64s = [0, 1]>(x) -> seq(map(int64, float[]))
)cases"
