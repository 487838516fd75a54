// Compiled against libprotobuf, and against the stand-in in each flavour. They go into one program,
// two of them with the namespace `onnx`, which also shows that they do not clash.
#include "reference/transcript.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <onnx/onnx-data.pb.h>
#include <onnx/onnx-operators-ml.pb.h>

#include <functional>
#include <memory>
#include <random>
#include <vector>

#ifndef ONNXWIRE_PB_MESSAGES
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#endif

namespace schema = ONNX_NAMESPACE;
#include "reference/message_types.hpp"
#ifndef ONNXWIRE_PB_PROTO3
#include "reference/accessor_dump.hpp"
#endif

namespace onnxwire::test {
namespace {

namespace protobuf = google::protobuf;

std::string outcome(bool parsed, const protobuf::Message& message) {
  return parsed ? "accepted " + message.SerializeAsString() + '\n' : "refused\n";
}

std::string transcribe_streams(protobuf::Message& message, const Trial& trial) {
  const auto size = static_cast<int>(trial.input.size());
  protobuf::io::ArrayInputStream plain(trial.input.data(), size, trial.piece_size);
  std::string text = outcome(message.ParseFromZeroCopyStream(&plain), message);

  protobuf::io::ArrayInputStream beneath(trial.input.data(), size, trial.piece_size);
  protobuf::io::CodedInputStream coded(&beneath);
  const bool parsed = message.ParseFromCodedStream(&coded);
  text += outcome(parsed, message);
  return text + (parsed && coded.ConsumedEntireMessage() ? "to the end\n" : "not to the end\n");
}

std::string transcribe(const protobuf::Message& prototype, const Trial& trial) {
  const std::unique_ptr<protobuf::Message> message(prototype.New());
  const std::unique_ptr<protobuf::Message> other(prototype.New());
  const bool parsed = message->ParseFromString(trial.input);
  std::string text = outcome(parsed, *message) + transcribe_streams(*other, trial);
  if (!parsed) return text;

  other->CopyFrom(*message);
  text += outcome(true, *other);
  text += protobuf::util::MessageDifferencer::Equals(*message, *other) ? "equal\n" : "unequal\n";
  if (!other->ParseFromString(trial.second_input)) return text;
  other->MergeFrom(*message);
  text += outcome(true, *other);
  text += outcome(message->MergeFromString(trial.second_input), *message);
  message->DiscardUnknownFields();
  std::string printed;
  protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(trial.piece_size % 2 == 0);
  return text + (printer.PrintToString(*message, &printed) ? printed : "unprintable");
}

std::string transcribe_generated(const Trial& trial) {
  std::string text;
  with_message_type(trial.type, [&]<class M>(std::type_identity<M>) {
    text = transcribe(M::default_instance(), trial);
#ifndef ONNXWIRE_PB_PROTO3
    std::vector<M> messages(1);
    if (messages[0].ParseFromString(trial.input)) text += AccessorDump(messages[0]).text;
#endif
  });
  return text;
}

#ifndef ONNXWIRE_PB_PROTO3
std::string transcribe_copies(unsigned seed,
                              const std::function<bool(schema::TensorProto&)>& parse) {
  using Tensor = schema::TensorProto;
  std::minstd_rand random(seed);
  std::vector<Tensor> tensors(4);
  std::vector<const std::string*> held;
  std::string text;
  for (int step = 0; step < 40; ++step) {
    Tensor& a = tensors[random() % tensors.size()];
    Tensor& b = tensors[random() % tensors.size()];
    if (&a == &b) continue;
    const auto letter = static_cast<char>('A' + step);
    const std::function<void()> edits[] = {
        [&] { text += parse(a) ? "" : "refused"; },
        [&] { a = b; },
        [&] { a.MergeFrom(b); },
        [&] { a.Swap(&b); },
        [&] { a.Clear(); },
        [&] { a.clear_raw_data(); },
        [&] { a.set_raw_data(b.raw_data()); },
        [&] { a.set_raw_data(&letter, 1); },
        [&] { a.mutable_raw_data()->push_back(letter); },
        [&] { *a.mutable_float_data() = b.float_data(); },
        [&] {
          if (a.has_raw_data()) held.push_back(&a.raw_data());
        },
        [&] {
          if (!a.raw_data().empty()) *const_cast<char*>(a.raw_data().data()) = letter;
        },
        [&] {
          if (!a.float_data().empty()) *const_cast<float*>(a.float_data().data()) = letter;
        },
    };
    edits[random() % std::size(edits)]();
    for (const std::string* raw : held) text += *raw + '\n';
    for (const Tensor& tensor : tensors) text += outcome(true, tensor);
  }
  return text;
}
#endif

}  // namespace

#if defined(ONNXWIRE_PB_PROTO3)
std::string stand_in_proto3_transcript(const Trial& trial) { return transcribe_generated(trial); }
#elif defined(ONNXWIRE_PB_MESSAGES)
std::string stand_in_transcript(const Trial& trial) { return transcribe_generated(trial); }

std::string stand_in_copies_transcript(unsigned seed, const std::string& bytes,
                                       const std::string& path) {
  return transcribe_copies(seed, [&](auto& tensor) {
    return path.empty() ? tensor.ParseFromString(bytes) : tensor.ParseFromPath(path);
  });
}
#else
std::string protobuf_transcript(const Trial& trial) { return transcribe_generated(trial); }

std::string protobuf_copies_transcript(unsigned seed, const std::string& bytes,
                                       const std::string& /*path*/) {
  return transcribe_copies(seed, [&](auto& tensor) { return tensor.ParseFromString(bytes); });
}

/// onnx.proto3 is onnx.proto with another syntax, so its messages are made at run time.
std::string protobuf_proto3_transcript(const Trial& trial) {
  static protobuf::DescriptorPool pool;
  static protobuf::DynamicMessageFactory factory;
  for (const auto* type : {schema::ModelProto::descriptor(), schema::MapProto::descriptor(),
                           schema::OperatorProto::descriptor()}) {
    if (pool.FindFileByName(type->file()->name()) != nullptr) continue;
    protobuf::FileDescriptorProto file;
    type->file()->CopyTo(&file);
    file.set_syntax("proto3");
    pool.BuildFile(file);
  }
  const auto* type = pool.FindMessageTypeByName("onnx." + std::string(trial.type));
  return transcribe(*factory.GetPrototype(type), trial);
}
#endif

}  // namespace onnxwire::test
