// Saves, exports and backups in one folder, with system calls failing. After every change to the
// folder, each model in it has the weights that were last saved there, or those on their way in.
#include <cerrno>
#include <map>
#include <string>

#include "faults.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support.hpp"
#include "support/scratch.hpp"

namespace onnxwire::fuzz {
namespace {

constexpr const char* model_names[] = {"a.onnx", "b.onnx", "a.onnx.bak"};
constexpr const char* data_names[] = {"", "w", "a.onnx.data", "sub/w", "b.onnx"};

/// Each weight repeats one letter, and the model's doc_string lists the letters.
void set_weight(ModelProto& model, std::size_t index, char letter) {
  TensorProto& tensor = *model.mutable_graph()->mutable_initializer(index);
  const std::size_t size = static_cast<unsigned char>(letter);
  tensor.mutable_dims()->assign({letter});
  set_tensor_bytes(tensor, std::string(size, letter)).value();
  model.set_doc_string(std::string(model.doc_string()).replace(index, 1, 1, letter));
}

/// False if a weight cannot be read. One that can be is right.
bool has_its_weights(const ModelProto& model) {
  bool whole = true;
  for (std::size_t i = 0; i < model.doc_string().size(); ++i) {
    const Result<TensorView> view = view_tensor(model.graph().initializer(i));
    whole = whole && view;
    require(!view || view->bytes()->find_first_not_of(model.doc_string()[i]) == std::string::npos,
            "no weight is wrong");
  }
  return whole;
}

class Player {
 public:
  explicit Player(std::string_view input) : input_(input) {
    scratch_.write("sub/other", "");
    make_model();
  }

  void play() {
    constexpr int most_steps = 12;
    for (int step = 0; step < most_steps && !input_.empty(); ++step) {
      const std::string name = one_of(model_names);
      switch (below(8)) {
        case 0:
          make_model();
          break;
        case 1:
          if (saved_.contains(name)) held_ = load(scratch_ / name).value();
          break;
        case 2:
          set_weight(*held_, below(3), letter());
          break;
        case 3:
          copy_model(name, one_of(model_names));
          break;
        case 4:
          export_over(data_names[1 + below(4)]);
          break;
        default:
          save_as(name);
      }
    }
    has_its_weights(*held_);
  }

 private:
  std::size_t below(std::size_t limit) {
    const std::size_t byte = input_.empty() ? 0 : static_cast<unsigned char>(input_[0]);
    input_.remove_prefix(input_.empty() ? 0 : 1);
    return byte % limit;
  }
  char letter() { return static_cast<char>('a' + below(26)); }
  template <class T, std::size_t Count>
  T one_of(const T (&choices)[Count]) {
    return choices[below(Count)];
  }

  void make_model() {
    held_ = *parse_text(
        "ir_version: 10 doc_string: '   ' graph { initializer [{ data_type: 2 }, "
        "{ data_type: 2 }, { data_type: 2 }] }");
    for (std::size_t i = 0; i < 3; ++i) set_weight(*held_, i, letter());
  }

  void copy_model(const std::string& from, const std::string& to) {
    if (!saved_.contains(from) || (!saved_.contains(to) && scratch_.files().contains(to))) return;
    scratch_.write(to, scratch_.read(from));
    saved_[to] = saved_[from];
  }

  /// `changing` may already hold what is being saved.
  void check_folder(const std::string& changing) {
    for (const char* name : model_names) {
      const auto model = load(scratch_ / name, {.external_data = {.refuse_links = true}});
      if (model && name == changing && model->root().doc_string() == held_->doc_string())
        saved_[name] = held_->doc_string();
      if (!saved_.contains(name)) continue;
      require(model && model->root().doc_string() == saved_[name], "a model is old or new");
      require(has_its_weights(model->root()), "a model keeps its data");
    }
  }

  Faults choose_faults(const std::string& changing) {
    constexpr int errors[] = {EIO, ENOSPC, ENOMEM, EMFILE};
    return {below(2) == 0 ? -1 : static_cast<int>(below(200)), one_of(errors), below(4) == 0,
            [this, changing] { check_folder(changing); }};
  }

  void export_over(const std::string& name) {
    const std::string path = scratch_ / name;
    const auto junk = [](const Sink& sink) {
      sink(std::string(500, '?'));
      return Result<void>();
    };
    with_faults(choose_faults(""),
                [&] { static_cast<void>(write_file(path, junk, {.source = &*held_})); });
  }

  void save_as(const std::string& name) {
    constexpr DataPlacement placements[] = {DataPlacement::automatic, DataPlacement::external,
                                            DataPlacement::external, DataPlacement::all_inline};
    SaveOptions options = {
        .placement = one_of(placements), .data_file = one_of(data_names), .threshold = 100};
    if (below(3) == 0) options.shard_size = 1 + below(255);
    if (below(2) == 0) options.align = std::uint64_t{1} << below(8);
    options.remove_old_data = below(2) == 0;

    const std::string path = scratch_ / name;
    Result<void> outcome;
    with_faults(choose_faults(name), [&] { outcome = save(*held_, path, options); });
    check_folder(name);
    require(!outcome || saved_[name] == held_->doc_string(), "a save that succeeds takes effect");
  }

  std::string_view input_;
  test::Scratch scratch_;
  Document<ModelProto> held_;
  std::map<std::string, std::string> saved_;  // The doc_string of each model in the folder.
};

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  onnxwire::fuzz::Player(onnxwire::fuzz::as_text(data, size)).play();
  return 0;
}
