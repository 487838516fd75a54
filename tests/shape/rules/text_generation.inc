// ONNX Runtime's operators that run a language model until it has produced a text.
R"cases(
given int32[b, s] ids, float[b, 80, f] sound, int64[b, s] wide, float[b, v] scores
most = Cast<to = 6>([20]) y = com.microsoft.GreedySearch|Sampling
  <eos_token_id = 1, pad_token_id = 0, decoder = d () => () {}>(ids, most) -> int32[b, 20]
most = Cast<to = 6>([20]) beams = Cast<to = 6>([4]) kept = Cast<to = 6>([2])
  y, totals, steps = com.microsoft.BeamSearch|WhisperBeamSearch<eos_token_id = 1, pad_token_id = 0, decoder = d () => () {}>
  (sound, most, "", beams, kept, [1.0]) -> int32[b, 2, 20]; float[b, 2]; float[?, b, 4, ?]
y = com.microsoft.NGramRepeatBlock<ngram_size = 2>(wide, scores) -> float[b, v]
y = com.microsoft.DynamicTimeWarping(scores) -> int32[2, ?]
)cases"
