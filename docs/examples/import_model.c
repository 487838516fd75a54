/* An importer in C: it checks a model, infers its shapes, and reads every node and weight.
 *
 *   cc import_model.c $(pkg-config --cflags --libs onnxwire) && ./a.out model.onnx
 */
#include <inttypes.h>
#include <onnxwire/onnxwire.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(call)                             \
  do {                                        \
    const onnxwire_status status = (call);    \
    if (status != ONNXWIRE_OK) return status; \
  } while (0)

static onnxwire_status import_graph(const onnxwire_graph* graph, onnxwire_error* error);

static onnxwire_status refuse(onnxwire_string cause, onnxwire_error* error) {
  snprintf(error->message, sizeof error->message, "%.*s", (int)cause.size, cause.data);
  return error->status = ONNXWIRE_ERROR_INVALID_MODEL;
}

/* A name may hold any bytes, and some of those would steer a terminal. */
static void print_name(const char* before, onnxwire_string name) {
  fputs(before, stdout);
  for (size_t i = 0; i < name.size; ++i) {
    putchar(name.data[i] >= ' ' && name.data[i] <= '~' ? name.data[i] : '?');
  }
}

static onnxwire_status import_value(const char* role, const onnxwire_value* value,
                                    onnxwire_error* error) {
  print_name(role, value->name);
  for (size_t axis = 0; axis < value->rank; ++axis) {
    onnxwire_dim dim;
    TRY(onnxwire_value_dim(value->message, axis, &dim, error));
    if (dim.size >= 0) {
      printf(" [%" PRId64 "]", dim.size);
    } else {
      print_name(" [", dim.name);
      putchar(']');
    }
  }
  putchar('\n');
  return ONNXWIRE_OK;
}

/* A runtime for a device sends each part on from its staging buffer, so that the weights are never
 * all in memory. One for the CPU would keep what onnxwire_tensor_bytes gives. */
static onnxwire_status import_weight(const onnxwire_tensor* tensor, onnxwire_error* error) {
  static char staging[4 << 20];
  if (tensor->data_type == ONNXWIRE_TENSOR_STRING) return ONNXWIRE_OK;
  onnxwire_view* view;
  TRY(onnxwire_tensor_view(tensor->message, &view, error));
  const uint64_t size = onnxwire_view_size(view);
  onnxwire_status status = ONNXWIRE_OK;
  for (uint64_t done = 0; status == ONNXWIRE_OK && done < size; done += sizeof staging) {
    const size_t part = size - done < sizeof staging ? (size_t)(size - done) : sizeof staging;
    status = onnxwire_view_read(view, done, staging, part, error);
  }
  onnxwire_view_free(view);
  print_name("weight ", tensor->name);
  printf(": %" PRIu64 " bytes\n", size);
  return status;
}

static onnxwire_status import_attribute(const onnxwire_attribute* attribute,
                                        onnxwire_error* error) {
  print_name("  ", attribute->name);
  if (attribute->type == ONNXWIRE_ATTRIBUTE_INT) printf(" %" PRId64, attribute->i);
  if (attribute->type == ONNXWIRE_ATTRIBUTE_FLOAT) printf(" %g", attribute->f);
  if (attribute->type == ONNXWIRE_ATTRIBUTE_STRING) print_name(" ", attribute->s);
  for (size_t i = 0; attribute->ints != NULL && i < attribute->count; ++i) {
    printf(" %" PRId64, attribute->ints[i]);
  }
  putchar('\n');

  if (attribute->type == ONNXWIRE_ATTRIBUTE_TENSOR) {
    onnxwire_tensor tensor;
    TRY(onnxwire_attribute_tensor(attribute->message, 0, &tensor, error));
    TRY(import_weight(&tensor, error));
  } else if (attribute->type == ONNXWIRE_ATTRIBUTE_GRAPH) {
    onnxwire_graph body;
    TRY(onnxwire_attribute_graph(attribute->message, 0, &body, error));
    TRY(import_graph(&body, error));
  }
  return ONNXWIRE_OK;
}

static onnxwire_status import_node(const onnxwire_node* node, onnxwire_error* error) {
  onnxwire_string name;
  print_name("node ", node->op_type);
  for (size_t i = 0; i < node->input_count; ++i) {
    TRY(onnxwire_node_input(node->message, i, &name, error));
    print_name(" ", name);
  }
  fputs(" ->", stdout);
  for (size_t i = 0; i < node->output_count; ++i) {
    TRY(onnxwire_node_output(node->message, i, &name, error));
    print_name(" ", name);
  }
  putchar('\n');
  for (size_t i = 0; i < node->attribute_count; ++i) {
    onnxwire_attribute attribute;
    TRY(onnxwire_node_attribute(node->message, i, &attribute, error));
    TRY(import_attribute(&attribute, error));
  }
  return ONNXWIRE_OK;
}

static onnxwire_status import_graph(const onnxwire_graph* graph, onnxwire_error* error) {
  if (graph->sparse_initializer_count != 0) {
    return refuse(onnxwire_str("sparse weights are not supported"), error);
  }
  onnxwire_value value;
  for (size_t i = 0; i < graph->input_count; ++i) {
    TRY(onnxwire_graph_input(graph->message, i, &value, error));
    TRY(import_value("input ", &value, error));
  }
  for (size_t i = 0; i < graph->initializer_count; ++i) {
    onnxwire_tensor tensor;
    TRY(onnxwire_graph_initializer(graph->message, i, &tensor, error));
    TRY(import_weight(&tensor, error));
  }
  for (size_t i = 0; i < graph->node_count; ++i) {
    onnxwire_node node;
    TRY(onnxwire_graph_node(graph->message, i, &node, error));
    TRY(import_node(&node, error));
  }
  for (size_t i = 0; i < graph->value_info_count; ++i) {
    TRY(onnxwire_graph_value_info(graph->message, i, &value, error));
    TRY(import_value("value ", &value, error));
  }
  for (size_t i = 0; i < graph->output_count; ++i) {
    TRY(onnxwire_graph_output(graph->message, i, &value, error));
    TRY(import_value("output ", &value, error));
  }
  return ONNXWIRE_OK;
}

/* Inference goes on past a faulty node, and lists it in its report. */
static onnxwire_status infer_shapes(onnxwire_message* model, onnxwire_error* error) {
  onnxwire_report* report;
  onnxwire_status status = onnxwire_infer_shapes(model, NULL, &report, error);
  for (size_t i = 0; status == ONNXWIRE_OK && i < onnxwire_report_size(report); ++i) {
    onnxwire_finding finding;
    status = onnxwire_report_finding(report, i, &finding, error);
    if (status == ONNXWIRE_OK && finding.is_error) status = refuse(finding.message, error);
  }
  onnxwire_report_free(report);
  return status;
}

static onnxwire_status import_model(onnxwire_message* model, onnxwire_error* error) {
  TRY(onnxwire_check(model, NULL, NULL, error));
  TRY(infer_shapes(model, error));

  onnxwire_string producer; /* A field without a direct call, by reflection. */
  TRY(onnxwire_get_string(model, "producer_name", 0, &producer, error));
  print_name("made by ", producer);
  putchar('\n');

  onnxwire_graph graph;
  TRY(onnxwire_model_graph(model, &graph, error));
  return import_graph(&graph, error);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: import_model MODEL\n", stderr);
    return 2;
  }
  onnxwire_error error;
  onnxwire_document* document = NULL;
  onnxwire_status status = onnxwire_load_path(argv[1], NULL, &document, &error);
  if (status == ONNXWIRE_OK) status = import_model(onnxwire_document_root(document), &error);
  onnxwire_document_free(document);
  if (status != ONNXWIRE_OK) fprintf(stderr, "%s\n", error.message);
  return status == ONNXWIRE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
