// The operators of ai.onnx.ml, which mostly take a row of features for each example.
#include <algorithm>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Of a list attribute of any type.
std::size_t length_of_list(const Call& call, std::string_view name) {
  const AttributeProto* list = call.attribute(name);
  return list == nullptr ? 0 : list->ints().size() + list->floats().size() + list->strings().size();
}

/// A tensor of rank 1 is one example.
Size example_count(Call& call) {
  const std::optional<Sizes> shape = call.shape_from(0, 1);
  return !shape ? Size() : shape->size() == 1 ? 1 : shape->front();
}

TensorProto::DataType label_type(const Call& call) {
  return length_of_list(call, "classlabels_strings") != 0 ? TensorProto::STRING
                                                          : TensorProto::INT64;
}

std::size_t label_count(const Call& call) {
  return std::max({length_of_list(call, "classlabels_strings"),
                   length_of_list(call, "classlabels_ints"),
                   length_of_list(call, "classlabels_int64s")});
}

void set_classified(Call& call, const Size& scores) {
  call.set_type(0, label_type(call));
  call.set_dims(0, {example_count(call)});
  call.set_dims(1, {example_count(call), scores});
}

void infer_tree_classifier(Call& call) { set_classified(call, size_of(label_count(call))); }

void infer_linear_classifier(Call& call) {
  const std::size_t rows = length_of_list(call, "intercepts");
  const std::size_t scores = rows == 1 && label_count(call) == 2 ? 2 : rows;
  set_classified(call, scores == 0 ? Size() : size_of(scores));
}

/// With support vectors and without probabilities, there is a score for each pair of classes.
void infer_svm_classifier(Call& call) {
  const std::size_t classes = label_count(call);
  const bool is_by_class = classes <= 2 || length_of_list(call, "prob_a") != 0 ||
                           length_of_list(call, "vectors_per_class") == 0;
  set_classified(call, size_of(is_by_class ? classes : classes * (classes - 1) / 2));
}

void infer_regressor(Call& call) {
  const AttributeProto* targets = call.attribute("n_targets");
  if (targets == nullptr) targets = call.attribute("targets");
  call.set_dims(0, {example_count(call), targets == nullptr ? Size() : targets->i()});
}

void infer_svm_regressor(Call& call) { call.set_dims(0, {example_count(call), 1}); }

void infer_array_feature_extractor(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  if (!shape) return;
  // For a list, ONNX Runtime adds an axis that the specification does not mention.
  call.is_beyond_signature = shape->size() == 1;
  if (shape->size() == 1) shape = Sizes{1, {}};
  shape->back() = call.shape(1) ? product_of(*call.shape(1)) : Size();
  call.set_shape(0, shape);
}

void infer_cast_map(Call& call) {
  const std::string_view to = call.text_attribute("cast_to");
  call.set_type(0, to == "TO_FLOAT"   ? TensorProto::FLOAT
                   : to == "TO_INT64" ? TensorProto::INT64
                                      : TensorProto::STRING);
}

/// Strings become integers, and integers strings.
void infer_category_mapper(Call& call) {
  const std::int32_t type = call.input(0).element_type;
  if (type != 0)
    call.set_type(0, type == TensorProto::STRING ? TensorProto::INT64 : TensorProto::STRING);
  keep_first_shape(call);
}

void infer_label_encoder(Call& call) {
  if (call.version() == 1) return infer_category_mapper(call);
  if (const AttributeProto* values = call.attribute("values_tensor"))
    call.set_type(0, values->t().data_type());
  if (length_of_list(call, "values_strings") != 0) call.set_type(0, TensorProto::STRING);
  if (length_of_list(call, "values_int64s") != 0) call.set_type(0, TensorProto::INT64);
  if (length_of_list(call, "values_floats") != 0) call.set_type(0, TensorProto::FLOAT);
  keep_first_shape(call);
}

void infer_dict_vectorizer(Call& call) {
  if (call.input(0).inner != nullptr) call.set_type(0, call.input(0).inner->element_type);
  call.set_dims(0, {1, size_of(length_of_list(call, "string_vocabulary") +
                               length_of_list(call, "int64_vocabulary"))});
}

void infer_feature_vectorizer(Call& call) {
  const Sizes widths = call.ints_attribute("inputdimensions").value_or(Sizes(1));
  call.set_dims(0, {example_count(call), sum_of(widths)});
}

void infer_one_hot_encoder(Call& call) {
  const std::size_t count =
      length_of_list(call, "cats_int64s") + length_of_list(call, "cats_strings");
  if (call.shape(0)) call.set_shape(0, joined({*call.shape(0), Sizes{size_of(count)}}));
}

void infer_zip_map(Call& call) {
  Value map = container_value(TypeKind::map, tensor_value(TensorProto::FLOAT), call.store());
  map.element_type = label_type(call);
  call.output(0) = container_value(TypeKind::sequence, map, call.store());
}

constexpr const char* ml_domain = "ai.onnx.ml";

constexpr RuleRow traditional_table[] = {
    {"Binarizer Imputer Normalizer Scaler", keep_first_shape, ml_domain},
    {"TreeEnsembleClassifier", infer_tree_classifier, ml_domain},
    {"LinearClassifier", infer_linear_classifier, ml_domain},
    {"SVMClassifier", infer_svm_classifier, ml_domain},
    {"LinearRegressor TreeEnsemble TreeEnsembleRegressor", infer_regressor, ml_domain},
    {"SVMRegressor", infer_svm_regressor, ml_domain},
    {"ArrayFeatureExtractor", infer_array_feature_extractor, ml_domain},
    {"CastMap", infer_cast_map, ml_domain},
    {"CategoryMapper", infer_category_mapper, ml_domain},
    {"LabelEncoder", infer_label_encoder, ml_domain},
    {"DictVectorizer", infer_dict_vectorizer, ml_domain},
    {"FeatureVectorizer", infer_feature_vectorizer, ml_domain},
    {"OneHotEncoder", infer_one_hot_encoder, ml_domain},
    {"ZipMap", infer_zip_map, ml_domain},
};

}  // namespace

std::span<const RuleRow> traditional_rules() { return traditional_table; }

}  // namespace onnxwire::detail::inference
