/* The C interface, for C99 and for the languages that call C. It is in the same library.
 *
 * A call that can fail returns a status and takes an onnxwire_error last, which may be NULL. On
 * failure it writes none of its other results and changes nothing. A wrong index, field or kind of
 * message is a failure, and so is a NULL where something is needed.
 *
 * The messages and strings that a call gives from a document are valid until it is freed, and so
 * are arrays of numbers unless their field is edited. A message that is replaced, removed or
 * cleared away is no longer part of the model, so editing it changes nothing there. Any number of
 * threads may read a document at once; an edit needs it to itself.
 *
 * No struct here will change its size or layout. In options, zero means the default, and so does
 * NULL for the whole. New ones will take the place of `reserved`, which must be zero.
 */
#ifndef ONNXWIRE_ONNXWIRE_H
#define ONNXWIRE_ONNXWIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "onnxwire/detail/export.h"
#include "onnxwire/schema/enum_values.hpp"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

/* That of the library that is linked, such as "0.2.0". */
ONNXWIRE_API const char* onnxwire_version(void);

/* ---- Errors and strings ---- */

/* Later releases may add more. */
typedef enum onnxwire_status {
  ONNXWIRE_OK = 0,
  ONNXWIRE_ERROR_IO = 1,               /* The system refused to open, read or write a file. */
  ONNXWIRE_ERROR_NOT_ONNX = 2,         /* The input is recognisably something else. */
  ONNXWIRE_ERROR_TRUNCATED = 3,        /* The input ends inside a field. */
  ONNXWIRE_ERROR_MALFORMED = 4,        /* The input breaks the rules of the format. */
  ONNXWIRE_ERROR_TOO_DEEP = 5,         /* Messages nest deeper than max_depth. */
  ONNXWIRE_ERROR_MEMORY_LIMIT = 6,     /* The input needs more memory than the options allow. */
  ONNXWIRE_ERROR_OUT_OF_MEMORY = 7,    /* The system has no more to give. */
  ONNXWIRE_ERROR_TOO_LARGE = 8,        /* The output is larger than the options allow. */
  ONNXWIRE_ERROR_INVALID_TENSOR = 9,   /* A tensor's type, shape and data disagree. */
  ONNXWIRE_ERROR_INVALID_MODEL = 10,   /* A message does not hold what it should. */
  ONNXWIRE_ERROR_NOT_FOUND = 11,       /* The model lacks what was asked for. */
  ONNXWIRE_ERROR_EXTERNAL_DATA = 12,   /* A data file is missing, forbidden or too short. */
  ONNXWIRE_ERROR_INVALID_ARGUMENT = 13 /* An index, field, message or option does not suit. */
} onnxwire_status;

/* Yours, usually on the stack. Only a failure writes to it. Copy it whole: the two calls below read
 * what follows the message's zero. */
typedef struct onnxwire_error {
  onnxwire_status status;
  char message[1024]; /* One line that ends in a zero. Text from a model is escaped. */
} onnxwire_error;

/* The errno of the system call that failed, or 0. Windows' codes are translated to it. */
ONNXWIRE_API int onnxwire_error_number(const onnxwire_error* error);

/* What would help, which the message says too. Later releases may add more. */
typedef enum onnxwire_advice {
  ONNXWIRE_ADVICE_NONE = 0,
  ONNXWIRE_ADVICE_RAISE_MAX_DEPTH = 1,
  ONNXWIRE_ADVICE_RAISE_MAX_MEMORY = 2,
  ONNXWIRE_ADVICE_LOAD_FROM_FILE = 3,
  ONNXWIRE_ADVICE_SET_BASE_FOLDER = 4,
  ONNXWIRE_ADVICE_REPAIR_LOCATION = 5,
  ONNXWIRE_ADVICE_ALLOW_FOLDER = 6,
  ONNXWIRE_ADVICE_ALLOW_LINKS = 7,
  ONNXWIRE_ADVICE_READ_AS_TENSOR = 8,
  ONNXWIRE_ADVICE_ALLOW_OVER_2GIB = 9,
  ONNXWIRE_ADVICE_KEEP_REFERENCES = 10,
  ONNXWIRE_ADVICE_CLEAR_EXTERNAL_DATA = 11,
  ONNXWIRE_ADVICE_FORCE = 12
} onnxwire_advice;

ONNXWIRE_API onnxwire_advice onnxwire_error_advice(const onnxwire_error* error);

/* Any bytes, with no zero after them. Print one with "%.*s". Paths and the names of fields and
 * types are ordinary C strings instead. */
typedef struct onnxwire_string {
  const char* data;
  size_t size;
} onnxwire_string;

/* A view of a C string. NULL gives an empty one. */
ONNXWIRE_API onnxwire_string onnxwire_str(const char* text);

ONNXWIRE_API bool onnxwire_string_equal(onnxwire_string a, onnxwire_string b);

/* ONNXWIRE_TENSOR_FLOAT, ONNXWIRE_TENSOR_INT64 and so on, with ONNX's numbers. */
#define ONNXWIRE_TENSOR_CONSTANT(name, number) ONNXWIRE_TENSOR_##name = (number),
enum { ONNXWIRE_TENSOR_DATA_TYPES(ONNXWIRE_TENSOR_CONSTANT) };
#undef ONNXWIRE_TENSOR_CONSTANT

/* ONNXWIRE_ATTRIBUTE_INT, ONNXWIRE_ATTRIBUTE_INTS and so on, likewise. */
#define ONNXWIRE_ATTRIBUTE_CONSTANT(name, number) ONNXWIRE_ATTRIBUTE_##name = (number),
enum { ONNXWIRE_ATTRIBUTE_TYPES(ONNXWIRE_ATTRIBUTE_CONSTANT) };
#undef ONNXWIRE_ATTRIBUTE_CONSTANT

/* ---- Documents ---- */

/* Owns a tree of messages, and the files that they view. */
typedef struct onnxwire_document onnxwire_document;

/* A ModelProto, a NodeProto or any other. Never cast its const away: all absent messages of a type
 * are one read-only object. */
typedef struct onnxwire_message onnxwire_message;

/* Bytes that stay valid until the buffer is freed, whatever becomes of their document. */
typedef struct onnxwire_buffer onnxwire_buffer;

typedef struct onnxwire_load_options {
  const char* type;                   /* Of the root. By default "ModelProto". */
  const char* base_folder;            /* Of data files. By default that of the path, or none. */
  const char* const* allowed_folders; /* For links and hidden data. It ends with NULL. */
  int max_depth;                      /* By default 100, and at most 500. */
  uint64_t max_memory;                /* For decoding. By default it depends on the input's size. */
  bool read_into_memory; /* Copies files that someone may truncate, instead of mapping them. */
  bool refuse_links;     /* Refuses data files that are links. */
  /* Views memory in place. Keep it unchanged while any document, buffer or DLPack tensor that came
   * from it lives. */
  bool borrow;
  uint64_t reserved[sizeof(void*) == 8 ? 6 : 7];
  /* Supplies whole data files in place of the file system, and returns false if it cannot. It gets
   * a relative location that does not leave its folder, and is called by one thread at a time,
   * when a tensor is first read. Keep what it gives as you would memory that is borrowed. */
  bool (*resolver)(void* context, const char* location, onnxwire_string* contents);
  void* resolver_context;
} onnxwire_load_options;

ONNXWIRE_API onnxwire_status onnxwire_load_path(const char* path,
                                                const onnxwire_load_options* options,
                                                onnxwire_document** document,
                                                onnxwire_error* error);

/* From the current position of a file or pipe. The descriptor stays yours to close. */
ONNXWIRE_API onnxwire_status onnxwire_load_descriptor(int descriptor,
                                                      const onnxwire_load_options* options,
                                                      onnxwire_document** document,
                                                      onnxwire_error* error);

/* From a part of a file, such as an entry of an APK or another archive that is not compressed. */
ONNXWIRE_API onnxwire_status onnxwire_load_descriptor_range(int descriptor, uint64_t offset,
                                                            uint64_t size,
                                                            const onnxwire_load_options* options,
                                                            onnxwire_document** document,
                                                            onnxwire_error* error);

ONNXWIRE_API onnxwire_status onnxwire_load_memory(const void* data, size_t size,
                                                  const onnxwire_load_options* options,
                                                  onnxwire_document** document,
                                                  onnxwire_error* error);

/* With an empty root of a type such as "ModelProto". */
ONNXWIRE_API onnxwire_status onnxwire_document_new(const char* type, onnxwire_document** document,
                                                   onnxwire_error* error);

ONNXWIRE_API onnxwire_message* onnxwire_document_root(onnxwire_document* document);

/* Each of the _free calls takes NULL too. */
ONNXWIRE_API void onnxwire_document_free(onnxwire_document* document);

typedef enum onnxwire_placement {
  ONNXWIRE_PLACE_AUTOMATIC = 0,       /* Inline data stays inline, and external data external. */
  ONNXWIRE_PLACE_KEEP_REFERENCES = 1, /* Writes references as they are, and no data file. */
  ONNXWIRE_PLACE_ALL_INLINE = 2,
  ONNXWIRE_PLACE_EXTERNAL = 3
} onnxwire_placement;

/* The manual's page on saving says more of each. */
typedef struct onnxwire_save_options {
  int placement;         /* An onnxwire_placement. */
  const char* data_file; /* Relative to the model's folder. By default its name plus ".data". */
  uint64_t threshold;  /* The fewest bytes to move out or align: by default 1024, and 1 for all. */
  uint64_t shard_size; /* The most bytes in one data file. */
  uint64_t align;      /* A power of two, for the offsets of weights. */
  int max_depth;
  bool allow_over_2gib;
  bool force; /* Overwrites files that other models use, are read-only or cannot be renamed onto. */
  bool remove_old_data;
  uint64_t reserved[8];
} onnxwire_save_options;

/* At every moment the path opens to the old weights or to the new ones. */
ONNXWIRE_API onnxwire_status onnxwire_save(const onnxwire_message* message, const char* path,
                                           const onnxwire_save_options* options,
                                           onnxwire_error* error);

/* References to data files stay as they are. It fails if such a file has changed since. */
ONNXWIRE_API onnxwire_status onnxwire_serialize(const onnxwire_message* message,
                                                const onnxwire_save_options* options,
                                                onnxwire_buffer** buffer, onnxwire_error* error);

ONNXWIRE_API onnxwire_string onnxwire_buffer_bytes(const onnxwire_buffer* buffer);
ONNXWIRE_API void onnxwire_buffer_free(onnxwire_buffer* buffer);

/* ---- What an importer reads ----
 *
 * Each struct is a snapshot. Its `message` is what the next call takes, and leads to all other
 * fields by reflection. */

typedef struct onnxwire_graph {
  const onnxwire_message* message;
  onnxwire_string name;
  size_t node_count, initializer_count, input_count, output_count, value_info_count;
  size_t sparse_initializer_count; /* Read these by reflection. */
} onnxwire_graph;

typedef struct onnxwire_node {
  const onnxwire_message* message;
  onnxwire_string name, op_type, domain;
  size_t input_count, output_count, attribute_count;
} onnxwire_node;

typedef struct onnxwire_attribute {
  const onnxwire_message* message;
  onnxwire_string name;
  int32_t type; /* Also for the oldest models, which leave it out. */
  size_t count; /* Of a list's values; otherwise 1, or 0 if it only refers to a function's. */
  float f;
  int64_t i;
  onnxwire_string s;
  const float* floats; /* NULL unless it is of that type, and not empty. */
  const int64_t* ints; /* Likewise. */
} onnxwire_attribute;

/* An input, an output or an entry of value_info. */
typedef struct onnxwire_value {
  const onnxwire_message* message;
  onnxwire_string name;
  int32_t elem_type; /* ONNXWIRE_TENSOR_UNDEFINED unless it is declared as a dense tensor. */
  bool has_shape;
  size_t rank;
} onnxwire_value;

typedef struct onnxwire_dim {
  int64_t size;         /* -1 unless it is a number. */
  onnxwire_string name; /* Such as "batch" or "past + sequence", or empty. */
} onnxwire_dim;

typedef struct onnxwire_tensor {
  const onnxwire_message* message;
  onnxwire_string name;
  int32_t data_type;
  size_t rank;
  const int64_t* dims;
  uint64_t element_count;
} onnxwire_tensor;

ONNXWIRE_API onnxwire_status onnxwire_model_graph(const onnxwire_message* model,
                                                  onnxwire_graph* graph, onnxwire_error* error);

/* The version that the model imports. ONNX's own domain is empty. It may be NOT_FOUND. */
ONNXWIRE_API onnxwire_status onnxwire_model_opset(const onnxwire_message* model,
                                                  onnxwire_string domain, int64_t* version,
                                                  onnxwire_error* error);

ONNXWIRE_API onnxwire_status onnxwire_graph_node(const onnxwire_message* graph, size_t index,
                                                 onnxwire_node* node, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_graph_initializer(const onnxwire_message* graph, size_t index,
                                                        onnxwire_tensor* tensor,
                                                        onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_graph_input(const onnxwire_message* graph, size_t index,
                                                  onnxwire_value* value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_graph_output(const onnxwire_message* graph, size_t index,
                                                   onnxwire_value* value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_graph_value_info(const onnxwire_message* graph, size_t index,
                                                       onnxwire_value* value,
                                                       onnxwire_error* error);

/* The name is empty for an optional one that is left out. */
ONNXWIRE_API onnxwire_status onnxwire_node_input(const onnxwire_message* node, size_t index,
                                                 onnxwire_string* name, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_node_output(const onnxwire_message* node, size_t index,
                                                  onnxwire_string* name, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_node_attribute(const onnxwire_message* node, size_t index,
                                                     onnxwire_attribute* attribute,
                                                     onnxwire_error* error);

/* NOT_FOUND if the node has none of that name. */
ONNXWIRE_API onnxwire_status onnxwire_node_find_attribute(const onnxwire_message* node,
                                                          onnxwire_string name,
                                                          onnxwire_attribute* attribute,
                                                          onnxwire_error* error);

/* A value of an attribute that holds a list of these or, at index 0, a single one. */
ONNXWIRE_API onnxwire_status onnxwire_attribute_string(const onnxwire_message* attribute,
                                                       size_t index, onnxwire_string* string,
                                                       onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_attribute_tensor(const onnxwire_message* attribute,
                                                       size_t index, onnxwire_tensor* tensor,
                                                       onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_attribute_graph(const onnxwire_message* attribute,
                                                      size_t index, onnxwire_graph* graph,
                                                      onnxwire_error* error);

ONNXWIRE_API onnxwire_status onnxwire_value_dim(const onnxwire_message* value, size_t index,
                                                onnxwire_dim* dim, onnxwire_error* error);

/* The same structs for a message that you reached in another way, such as a function's node. */
ONNXWIRE_API onnxwire_status onnxwire_read_graph(const onnxwire_message* message,
                                                 onnxwire_graph* graph, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_read_node(const onnxwire_message* message,
                                                onnxwire_node* node, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_read_attribute(const onnxwire_message* message,
                                                     onnxwire_attribute* attribute,
                                                     onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_read_value(const onnxwire_message* message,
                                                 onnxwire_value* value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_read_tensor(const onnxwire_message* message,
                                                  onnxwire_tensor* tensor, onnxwire_error* error);

/* ---- The numbers in a TensorProto, wherever and however they are stored ---- */

/* The size of one element of a type such as ONNXWIRE_TENSOR_INT4. 0 for strings and unknown types.
 */
ONNXWIRE_API int onnxwire_element_bits(int32_t data_type);

/* As raw_data would hold them: little-endian, and at any address. The buffer shares the mapped file
 * or the memory if that has 1 KiB or more of them in this form. */
ONNXWIRE_API onnxwire_status onnxwire_tensor_bytes(const onnxwire_message* tensor,
                                                   onnxwire_buffer** buffer, onnxwire_error* error);

/* Converts them to `data_type`, a number of 8 bits or more, in an array of exactly `count`. A
 * complex element counts as two real ones. Floats round, and may overflow to infinity. An integer
 * drops the fraction; if the rest does not fit, the call fails and may have written some. */
ONNXWIRE_API onnxwire_status onnxwire_tensor_copy(const onnxwire_message* tensor, int32_t data_type,
                                                  void* array, size_t count, onnxwire_error* error);

/* Copies in new ones, in place of any typed field or data file, which setting raw_data would leave
 * in force. Set dims and data_type first. */
ONNXWIRE_API onnxwire_status onnxwire_tensor_set_bytes(onnxwire_message* tensor, const void* data,
                                                       size_t size, onnxwire_error* error);

/* For taking those bytes to a device in little memory. A view is valid until its tensor is edited
 * or its document freed. Any number of threads may use it at once. */
typedef struct onnxwire_view onnxwire_view;

ONNXWIRE_API onnxwire_status onnxwire_tensor_view(const onnxwire_message* tensor,
                                                  onnxwire_view** view, onnxwire_error* error);
ONNXWIRE_API uint64_t onnxwire_view_size(const onnxwire_view* view);

/* Copies `size` of the bytes, from `offset` on, and releases the pages that it has read. */
ONNXWIRE_API onnxwire_status onnxwire_view_read(const onnxwire_view* view, uint64_t offset,
                                                void* out, size_t size, onnxwire_error* error);

/* Asks the system to read them into its cache. It may wait while the disk is busy. */
ONNXWIRE_API void onnxwire_view_prefetch(const onnxwire_view* view);

/* Takes their mapped pages out of resident memory. Buffers stay valid, and map them again. */
ONNXWIRE_API void onnxwire_view_release_pages(const onnxwire_view* view);

/* The file that has the bytes, for a caller that reads it by itself. `path` gets a buffer, with a
 * zero after its bytes. It is empty for the model's own file, if that was loaded by descriptor.
 * NOT_FOUND if no file is known to have them now, as for varints or after an edit. */
ONNXWIRE_API onnxwire_status onnxwire_view_file_position(const onnxwire_view* view,
                                                         onnxwire_buffer** path, uint64_t* offset,
                                                         onnxwire_error* error);

ONNXWIRE_API void onnxwire_view_free(onnxwire_view* view);

/* From <dlpack/dlpack.h>, which only the code that uses them needs. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Lends them until the result's deleter is called, from any thread. They outlive the document. They
 * are shared as a buffer's are if they are aligned, and otherwise copied. Writing to them may end
 * the process, and only the versioned form can tell its borrower so. */
ONNXWIRE_API onnxwire_status onnxwire_tensor_to_dlpack(const onnxwire_message* tensor,
                                                       struct DLManagedTensor** lent,
                                                       onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_tensor_to_dlpack_versioned(
    const onnxwire_message* tensor, struct DLManagedTensorVersioned** lent, onnxwire_error* error);

/* ---- Reflection: any field, by its name in the schema. A singular one has only index 0. ---- */

typedef enum onnxwire_field_kind {
  ONNXWIRE_FIELD_INT = 0, /* Enums too. */
  ONNXWIRE_FIELD_UINT = 1,
  ONNXWIRE_FIELD_FLOAT = 2,
  ONNXWIRE_FIELD_STRING = 3,
  ONNXWIRE_FIELD_MESSAGE = 4
} onnxwire_field_kind;

typedef struct onnxwire_field {
  char name[64];
  int number;
  onnxwire_field_kind kind; /* Which of the calls below suit it. */
  bool repeated;
} onnxwire_field;

/* Such as "NodeProto" or "TypeProto.Tensor". */
ONNXWIRE_API const char* onnxwire_type_name(const onnxwire_message* message);

/* The fields that its type has, set or not, by ascending number. */
ONNXWIRE_API size_t onnxwire_field_count(const onnxwire_message* message);
ONNXWIRE_API onnxwire_status onnxwire_field_at(const onnxwire_message* message, size_t index,
                                               onnxwire_field* field, onnxwire_error* error);

/* The number of elements. For a singular field, 1 if it is set and otherwise 0. */
ONNXWIRE_API onnxwire_status onnxwire_field_size(const onnxwire_message* message, const char* field,
                                                 size_t* size, onnxwire_error* error);

/* An absent singular field gives zero, or an empty string or message. */
ONNXWIRE_API onnxwire_status onnxwire_get_int(const onnxwire_message* message, const char* field,
                                              size_t index, int64_t* value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_get_uint(const onnxwire_message* message, const char* field,
                                               size_t index, uint64_t* value,
                                               onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_get_float(const onnxwire_message* message, const char* field,
                                                size_t index, double* value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_get_string(const onnxwire_message* message, const char* field,
                                                 size_t index, onnxwire_string* value,
                                                 onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_get_message(const onnxwire_message* message,
                                                  const char* field, size_t index,
                                                  const onnxwire_message** value,
                                                  onnxwire_error* error);

/* These set a singular field, or replace an element. Strings and messages are copied. */
ONNXWIRE_API onnxwire_status onnxwire_set_int(onnxwire_message* message, const char* field,
                                              size_t index, int64_t value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_set_uint(onnxwire_message* message, const char* field,
                                               size_t index, uint64_t value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_set_float(onnxwire_message* message, const char* field,
                                                size_t index, double value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_set_string(onnxwire_message* message, const char* field,
                                                 size_t index, onnxwire_string value,
                                                 onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_set_message(onnxwire_message* message, const char* field,
                                                  size_t index, const onnxwire_message* value,
                                                  onnxwire_error* error);

/* These append to a repeated field. */
ONNXWIRE_API onnxwire_status onnxwire_add_int(onnxwire_message* message, const char* field,
                                              int64_t value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_add_uint(onnxwire_message* message, const char* field,
                                               uint64_t value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_add_float(onnxwire_message* message, const char* field,
                                                double value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_add_string(onnxwire_message* message, const char* field,
                                                 onnxwire_string value, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_add_message(onnxwire_message* message, const char* field,
                                                  const onnxwire_message* value,
                                                  onnxwire_error* error);

/* Appends an empty message, and gives it to fill in. */
ONNXWIRE_API onnxwire_status onnxwire_add_submessage(onnxwire_message* message, const char* field,
                                                     onnxwire_message** added,
                                                     onnxwire_error* error);

/* The same, before the element at `index`. */
ONNXWIRE_API onnxwire_status onnxwire_insert_submessage(onnxwire_message* message,
                                                        const char* field, size_t index,
                                                        onnxwire_message** added,
                                                        onnxwire_error* error);

/* A message to edit. A singular one is made if it is absent. */
ONNXWIRE_API onnxwire_status onnxwire_mutable_submessage(onnxwire_message* message,
                                                         const char* field, size_t index,
                                                         onnxwire_message** submessage,
                                                         onnxwire_error* error);

ONNXWIRE_API onnxwire_status onnxwire_remove_from_field(onnxwire_message* message,
                                                        const char* field, size_t first,
                                                        size_t count, onnxwire_error* error);
ONNXWIRE_API onnxwire_status onnxwire_clear_field(onnxwire_message* message, const char* field,
                                                  onnxwire_error* error);

/* ---- Checking, and inferring shapes ---- */

/* Up to 10,000 errors and as many warnings. It does not depend on the model's document. */
typedef struct onnxwire_report onnxwire_report;

typedef struct onnxwire_finding {
  bool is_error;              /* Otherwise it is a warning. */
  onnxwire_string field_path; /* Such as "graph.node[3].input[0]". */
  onnxwire_string message;
} onnxwire_finding;

typedef struct onnxwire_check_options {
  int max_depth;
  bool skip_data_files;  /* Leaves them unopened. */
  bool verify_checksums; /* Reads each data file that has one. */
  uint64_t reserved[8];
} onnxwire_check_options;

/* Checks the model's structure. If it finds an error, that is INVALID_MODEL with the first as its
 * message. `report` may be NULL; otherwise it is always set, to a report or NULL, and must be
 * freed. */
ONNXWIRE_API onnxwire_status onnxwire_check(const onnxwire_message* model,
                                            const onnxwire_check_options* options,
                                            onnxwire_report** report, onnxwire_error* error);

typedef struct onnxwire_shape_options {
  const onnxwire_dim* dims; /* Sizes for named dimensions. They go into the inputs too. */
  size_t dim_count;
  bool ignore_declared_shapes; /* For those that an edit has made stale. */
  bool skip_data_files;
  uint64_t reserved[8];
} onnxwire_shape_options;

/* Declares the types and shapes that can be inferred, in the outputs and value_info of all graphs.
 * A faulty or unknown operator is no failure: it is in `report`, which is as above. Running out of
 * memory may leave only some declared. */
ONNXWIRE_API onnxwire_status onnxwire_infer_shapes(onnxwire_message* model,
                                                   const onnxwire_shape_options* options,
                                                   onnxwire_report** report, onnxwire_error* error);

ONNXWIRE_API size_t onnxwire_report_size(const onnxwire_report* report);

/* The strings are valid until the report is freed. */
ONNXWIRE_API onnxwire_status onnxwire_report_finding(const onnxwire_report* report, size_t index,
                                                     onnxwire_finding* finding,
                                                     onnxwire_error* error);
ONNXWIRE_API onnxwire_advice onnxwire_report_advice(const onnxwire_report* report, size_t index);
ONNXWIRE_API void onnxwire_report_free(onnxwire_report* report);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif
