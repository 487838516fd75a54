// Streams over file descriptors and the standard library's streams.
#pragma once

#include <istream>
#include <ostream>

#include "zero_copy_stream_impl_lite.h"

namespace onnxwire {
namespace detail {
namespace pb {

/// A file descriptor, with the system's number for its last error.
struct FileHandle {
  explicit FileHandle(int number) : descriptor(number) {}
  FileHandle(const FileHandle&) = delete;
  FileHandle& operator=(const FileHandle&) = delete;
  ~FileHandle() {
    if (close_on_delete) close();
  }

  int read(void* buffer, int size);
  bool write(const void* buffer, int size);
  bool close();

  int descriptor;
  int error = 0;
  bool close_on_delete = false;
};

// Each of these is a base of its stream, so that it is made before the adaptor and outlives it.

struct FileSource {
  struct Source final : google::protobuf::io::CopyingInputStream {
    explicit Source(int descriptor) : file(descriptor) {}
    int Read(void* buffer, int size) override { return file.read(buffer, size); }
    FileHandle file;
  } source;
  explicit FileSource(int descriptor) : source(descriptor) {}
};

struct FileSink {
  struct Sink final : google::protobuf::io::CopyingOutputStream {
    explicit Sink(int descriptor) : file(descriptor) {}
    bool Write(const void* buffer, int size) override { return file.write(buffer, size); }
    FileHandle file;
  } sink;
  explicit FileSink(int descriptor) : sink(descriptor) {}
};

struct IstreamSource {
  struct Source final : google::protobuf::io::CopyingInputStream {
    explicit Source(std::istream* input) : stream(input) {}
    int Read(void* buffer, int size) override {
      const auto count = static_cast<int>(stream->read(static_cast<char*>(buffer), size).gcount());
      return count == 0 && !stream->eof() ? -1 : count;
    }
    std::istream* stream;
  } source;
  explicit IstreamSource(std::istream* input) : source(input) {}
};

struct OstreamSink {
  struct Sink final : google::protobuf::io::CopyingOutputStream {
    explicit Sink(std::ostream* output) : stream(output) {}
    bool Write(const void* buffer, int size) override {
      return stream->write(static_cast<const char*>(buffer), size).good();
    }
    std::ostream* stream;
  } sink;
  explicit OstreamSink(std::ostream* output) : sink(output) {}
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire

namespace google {
namespace protobuf {
namespace io {

class FileInputStream : ::onnxwire::detail::pb::FileSource, public CopyingInputStreamAdaptor {
 public:
  explicit FileInputStream(int descriptor, int block_size = -1)
      : FileSource(descriptor), CopyingInputStreamAdaptor(&source, block_size) {}

  bool Close() { return source.file.close(); }
  void SetCloseOnDelete(bool close) { source.file.close_on_delete = close; }
  int GetErrno() const { return source.file.error; }
};

class FileOutputStream : ::onnxwire::detail::pb::FileSink, public CopyingOutputStreamAdaptor {
 public:
  explicit FileOutputStream(int descriptor, int block_size = -1)
      : FileSink(descriptor), CopyingOutputStreamAdaptor(&sink, block_size) {}

  bool Close() {
    const bool flushed = Flush();
    return sink.file.close() && flushed;
  }
  void SetCloseOnDelete(bool close) { sink.file.close_on_delete = close; }
  int GetErrno() const { return sink.file.error; }
};

class IstreamInputStream : ::onnxwire::detail::pb::IstreamSource, public CopyingInputStreamAdaptor {
 public:
  explicit IstreamInputStream(std::istream* input, int block_size = -1)
      : IstreamSource(input), CopyingInputStreamAdaptor(&source, block_size) {}
};

class OstreamOutputStream : ::onnxwire::detail::pb::OstreamSink, public CopyingOutputStreamAdaptor {
 public:
  explicit OstreamOutputStream(std::ostream* output, int block_size = -1)
      : OstreamSink(output), CopyingOutputStreamAdaptor(&sink, block_size) {}
};

}  // namespace io
}  // namespace protobuf
}  // namespace google
