// The functions that the sandbox replaces answer as plain Lua's do.
#include "tests/scripting/sandbox/test_sandbox.hpp"

namespace packraid::scripting {
namespace {

constexpr const char* recorder = R"(
  results = {}
  local function record(name, f, ...)
    local line = {name}
    local function add(values) for i = 1, values.n do line[#line + 1] = tostring(values[i]):gsub('^table.*', '') end end
    add(table.pack(...))
    local answer = table.pack(pcall(f, ...))
    if answer[1] then add(answer) else line[#line + 1] = 'error' end
    results[#results + 1] = table.concat(line, '|')
  end
  local seed = 1
  local function pick(list)
    seed = (seed * 1103515245 + 12345) % 2147483648
    return list[seed // 65536 % #list + 1]
  end
  local function some(list, counts)
    local text = ''
    for i = 1, pick(counts) do text = text .. pick(list) end
    return text
  end
)";

std::vector<std::string> results_in(lua_State* lua) {
  std::vector<std::string> results;
  lua_getglobal(lua, "results");
  for (int i = 1; lua_rawgeti(lua, -1, i) == LUA_TSTRING; ++i, lua_pop(lua, 1)) {
    results.emplace_back(lua_tostring(lua, -1), lua_rawlen(lua, -1));
  }
  return results;
}

void expect_same_as_plain_lua(const std::string& code) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> plain(luaL_newstate(), lua_close);
  luaL_openlibs(plain.get());
  ASSERT_FALSE(luaL_dostring(plain.get(), (recorder + code).c_str())) << lua_tostring(plain.get(), -1);
  const TestSandbox test(recorder + code, {.budgets = {.max_load_instructions = 1'000'000'000}});
  ASSERT_FALSE(test.sandbox.failure()) << test.outcome();
  const std::vector<std::string> expected = results_in(plain.get());
  const std::vector<std::string> actual = results_in(test.sandbox.lua());
  ASSERT_GT(expected.size(), 100U);
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(actual[i], expected[i]);
}

TEST(ScriptLibraries, PatternsMatchAsInPlainLua) {
  expect_same_as_plain_lua(R"lua(
    local items = {'a', 'b', '.', '%a', '%d', '%S', '%w', '%p', '%.', '[ab]', '[^a]', '[a-c1]', '[%d-]', '[]a]', '[^]]',
      '[b-a]', '%u', '%z', '%b()', '%baa', '%f[%w]', '%f[^a]', '()', '(a*)', '(.-)', '((%w)b?)', '(.)%1', '^', '$', ' '}
    local repeats = {'', '', '', '*', '+', '-', '?'}
    local letters = {'a', 'a', 'a', 'b', 'B', '1', ' ', '(', ')', '.', '-', ']', '\0', '\200', '^', '$'}
    local function all(...)
      local found = {}
      for a, b in string.gmatch(...) do found[#found + 1] = a .. ',' .. tostring(b) end
      return table.concat(found, ';')
    end
    local replacements = {'', 'x', '<%0>', '%1%%', 7, {a = 'A', b = false}}
    for i = 1, 1500 do
      local pattern = pick({'', '', '^'})
      for j = 1, pick({0, 1, 1, 2, 2, 3}) do
        local item = pick(items)
        if item == '(.)%1' and j > 1 then item = 'a' end
        pattern = pattern .. item .. pick(repeats)
      end
      local subject, from = some(letters, {0, 1, 3, 6, 12}), pick({1, 1, 1, 0, 2, -2, -50, 4, 50})
      record('find', string.find, subject, pattern, from, pick({false, false, true}))
      record('match', string.match, subject, pattern, from)
      record('gmatch', all, subject, pattern, from)
      record('gsub', string.gsub, subject, pattern, pick(replacements), pick({99, 99, 1, 0}))
      record('upper', function(s, p) return s:gsub(p, string.upper) end, subject, pattern)
    end
    for _, bad in ipairs({'%', '[a', '[', '[^', '[%', '(a', 'a)', '%b(', '%fa', '%1', '%0', '(%1)', ('()'):rep(33)}) do
      record('malformed', string.match, 'aa', bad)
    end
    for _, bad in ipairs({'%', '%2', '%x', {a = {}}, true}) do record('replace', string.gsub, 'a', 'a', bad) end
  )lua");
}

TEST(ScriptLibraries, ListsAndFormatsBehaveAsInPlainLua) {
  expect_same_as_plain_lua(R"lua(
    local function on_list(name)
      return function(size, ...)
        local list = {}
        for i = 1, size do list[i] = i * 7 % 5 end
        local answer = table.pack(table[name](list, ...))
        return answer.n, answer[1], answer[2], list[0], table.unpack(list, 1, 6)
      end
    end
    for size = 0, 4 do
      for _, name in ipairs({'insert', 'remove', 'concat', 'unpack', 'sort'}) do record(name, on_list(name), size) end
      for a = -1, 5 do
        record('append', on_list('insert'), size, a)
        record('insert', on_list('insert'), size, a, 'new')
        record('remove', on_list('remove'), size, a)
        record('concat', on_list('concat'), size, ', ', a)
        record('unpack', on_list('unpack'), size, a, 3)
        record('move', on_list('move'), size, 1, a, 2)
        record('rep', string.rep, ('x'):rep(size), a, pick({'', '-'}))
      end
    end
    for _, format in ipairs({'%d%%%s', '%5.1f|%-4s|', '%q %q', '%x %.2s', '%s %s %s', '%', '%y'}) do
      record('format', string.format, format, 12, 'text')
    end
  )lua");
}

TEST(ScriptLibraries, OrdinaryPatternsOnLongTextFitInATick) {
  EXPECT_EQ(outcome_of(R"(local count = 0
    for line in (' key = value \n'):rep(200):gmatch('(.-)\n') do
      if line:match('^%s*(%w+)%s*=%s*(.-)%s*$') == 'key' then count = count + 1 end
    end
    print(count))"),
            "200");
}

}  // namespace
}  // namespace packraid::scripting
