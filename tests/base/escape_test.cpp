#include "onnxwire/escape.hpp"

#include "base/utf8.hpp"
#include "onnxwire/error_text.hpp"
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
      {"\xc2\xa0\xc2\xad\xc2\xa1", R"(\u00a0\u00ad¡)", R"("\u00a0\u00ad¡")"},
      {"\xe2\x80\x8b\xef\xbb\xbf ", R"(\u200b\ufeff )", R"("\u200b\ufeff ")"},
      {"\xe3\x80\x80\xe3\x85\xa4", R"(\u3000\u3164)", R"("\u3000\u3164")"},
      {"\xf3\xa0\x81\x81", R"(\U000e0041)", R"("\udb40\udc41")"},
      {"\xff\xc0\x80", R"(\xff\xc0\x80)", R"("\\xff\\xc0\\x80")"},
      {"\xed\xa0\x80\xe6", R"(\xed\xa0\x80\xe6)", R"("\\xed\\xa0\\x80\\xe6")"},
  };
  for (const Case& each : cases) {
    CHECK(escape_for_terminal(each.text) == each.terminal);
    CHECK(quote_for_json(each.text) == each.json);
  }
}

TEST_CASE("a byte is judged alike at every place in long text") {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string alone(1, static_cast<char>(byte));
    for (std::size_t at = 0; at < 20; ++at) {
      const auto placed = [&](const std::string& middle) {
        return std::string(at, ' ') + middle + std::string(20 - at, '~');
      };
      const std::string json = quote_for_json(alone);
      REQUIRE(escape_for_terminal(placed(alone)) == placed(escape_for_terminal(alone)));
      REQUIRE(quote_for_json(placed(alone)) == '"' + placed(json.substr(1, json.size() - 2)) + '"');
      REQUIRE(detail::is_utf8(placed(alone)) == (byte < 0x80));
    }
  }
}

TEST_CASE("text is cut between characters") {
  const std::string_view text = "aé模😀\xf0\x9f";
  const std::size_t sizes[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 11, 12, 12};
  for (std::size_t most = 0; most < std::size(sizes); ++most)
    CHECK(whole_characters(text, most) == text.substr(0, sizes[most]));
  const std::string start(199, 'a');
  CHECK(quoted_name(start + "模") == "'" + start + "...'");
}

}  // namespace
}  // namespace onnxwire::test
