#include "onnxwire/escape.hpp"

#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("text is escaped for terminals and for JSON") {
  struct Case {
    const char *text, *terminal, *json;
  };
  const Case cases[] = {
      {"é模😀", "é模😀", "\"é模😀\""},
      {"a\"b\\", "a\"b\\", R"("a\"b\\")"},
      {"\x1b[2J\n\x7f", R"(\x1b[2J\n\x7f)", R"("\u001b[2J\n\u007f")"},
      {"\xc2\x9b", R"(\u009b)", R"("\u009b")"},
      {"\xe2\x80\xae\xe2\x80\xac", R"(\u202e\u202c)", R"("\u202e\u202c")"},
      {"\xff\xc0\x80", R"(\xff\xc0\x80)", R"("\\xff\\xc0\\x80")"},
      {"\xed\xa0\x80\xe6", R"(\xed\xa0\x80\xe6)", R"("\\xed\\xa0\\x80\\xe6")"},
  };
  for (const Case& each : cases) {
    CHECK(escape_for_terminal(each.text) == each.terminal);
    CHECK(quote_for_json(each.text) == each.json);
  }
}

}  // namespace
}  // namespace onnxwire::test
