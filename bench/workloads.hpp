// The benchmark models, made from a fixed seed.
#pragma once

#include <string>

namespace onnxwire::bench {

/// The path of a model in `folder`, written first if it is not there:
///   graph    100,000 nodes with attributes, value_info and metadata, as a large traced export has
///   trees    a tree ensemble: attribute lists of 500,000 elements, which are written unpacked
///   varints  16 million float16 weights in int32_data
///   weights  1.5 GB of raw_data in 300 tensors
/// and graph-10x, and weights-5gb with 954 tensors.
std::string workload(const std::string& folder, const std::string& name);

}  // namespace onnxwire::bench
