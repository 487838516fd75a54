// Operators on sound and on text.
R"cases(
given float[b, n, 1] x, float[b, n, m, 2] complex, float[k] window, float[] any, int64 open
y = DFT(x) -> float[b, n, 2]
y = DFT<onesided = 1>(x) -> float[b, n // 2 + 1, 2]
y = DFT(complex, 16) -> float[b, n, 16, 2]
y = DFT<inverse = 1>(complex, 16, 1) -> float[b, 16, m, 2]
y = DFT<inverse = 1, onesided = 1>(complex) -> float[b, n, 2 * (m - 1), 1]
y = DFT(complex, "", open) -> float[b, n, m, 2]
y = DFT(complex, 16, open) -> float[?, ?, ?, 2]
y = DFT(any) -> float[]
opset 17: y = DFT(complex, 16) -> float[b, 16, m, 2]
y = DFT(x, "", 2) -> error: the last axis cannot be transformed
y = STFT(x, 2, "", 4) -> float[b, (n - 4) // 2 + 1, 3, 2]
y = STFT<onesided = 0>(x, 3, window) -> float[b, (n - k) // 3 + 1, k, 2]
y = STFT(x, open, "", 4) -> float[b, ?, 3, 2]
k = Size(window) y = BlackmanWindow|HammingWindow|HannWindow(k) -> float[k]
y = HannWindow<output_datatype = 11>(open) -> double[?]
k = Size(window) y = MelWeightMatrix(8, k, 16000, 0.0, 4000.0) -> float[k // 2 + 1, 8]

given string[n] words, string[1, n] row, string[] any, int64[b, n] ids, int64[n] line
y = StringNormalizer(words) -> string[n]
y = StringNormalizer<stopwords = ["a"]>(row) -> string[1, ?]
y = StringNormalizer(any) -> string[]
y, counts = StringSplit(row) -> string[1, n, ?]; int64[1, n]
y, counts = StringSplit(any) -> string[]; int64[]
y = TfIdfVectorizer<mode = "TF", min_gram_length = 1, max_gram_length = 1, max_skip_count = 0,
  ngram_counts = [0], ngram_indexes = [4, 0], pool_int64s = [1, 2]>(ids) -> float[b, 5]
y = TfIdfVectorizer<mode = "TF", min_gram_length = 1, max_gram_length = 1, max_skip_count = 0,
  ngram_counts = [0], ngram_indexes = [0, 1], pool_int64s = [1, 2]>(line) -> float[2]
)cases"
