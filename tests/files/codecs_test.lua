local json = require("tickwood.json")
local spec = require("support.spec")
local xml = require("tickwood.xml")
local test, equal = spec.test, spec.equal

test("json survives decoding and encoding", function()
  local text = '{"a":[1,2.5,null,true,[],{}],"b":"\\u0000é\\n","c":-7}'
  local value = json.decode(text)
  assert(value.a[3] == json.null)
  equal(value.b, "\0é\n")
  equal(json.encode(value), text)
end)

test("a json error has a line and a column", function()
  local value, message, line, column = json.decode('{\n  "a": 1,\n  "a": 2}')
  equal({ value, line, column }, { nil, 3, 5 })
  spec.contains(message, "duplicate")
end)

test("tables are encoded as lists only when their keys are 1 to n or they are marked", function()
  equal(json.encode({ { 1, 2 }, {}, json.array({}), { [2] = 1 } }), '[[1,2],{},[],{"2":1}]')
  equal(#json.encode({ ("x"):rep(10000) }), 10004)
end)

test("stray bytes are encoded as the replacement character", function()
  equal(json.encode({ ["\255"] = "a\237\160b" }), '{"�":"a��b"}')
end)

test("what json cannot hold is an error", function()
  local cycle = {}
  cycle[1] = cycle
  for value, part in pairs({ [cycle] = "itself", [{ print }] = "function", [{ 0 / 0 }] = "NaN" }) do
    spec.raises(function()
      json.encode(value)
    end, part)
  end
end)

test("xml elements have a tag, a line, an end and attributes", function()
  local document = xml.parse('<a x="1 &amp; 2" name="n">\n text<b ID="i"/></a>')
  equal({ document:element(1) }, { "a", 1, 3, nil, "n", { x = "1 & 2" }, false })
  equal({ document:element(2) }, { "b", 2, 3, "i", nil, nil, false })
  for _, marked in ipairs({ '<a b="1" _c="1"/>', '<a b="{=}" c="1"/>' }) do
    equal(select(7, xml.parse(marked):element(1)), true)
  end
  document:close()
  spec.raises(function()
    document:element(1)
  end, "no such element")
end)

test("xml keeps the breaks and tabs of an attribute, and the lines of what follows", function()
  for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
    local line = '<b x="1 <\n\t2 && 3"y="&#65;"/><!-- a -- \n b -->\n'
    -- It is long enough to reach Expat in several pieces.
    local document = xml.parse((("<a>" .. line:rep(5000) .. "</a>"):gsub("\n", ending)))
    equal(
      { document:element(5001) },
      { "b", 14998, 5002, nil, nil, { x = "1 <\n\t2 && 3", y = "A" }, false }
    )
  end
end)

-- Opens every part that was left unread.
local function whole(text, span)
  local value, message = json.read(text, span)
  return require("tickwood.files.values").whole(value), message
end

test("the reader of files agrees with Jansson, on good texts and on damaged ones", function()
  local sample =
    [=[{"a": [1, -2.5e3, 0, -0.0, null, true, false, [], {}], "b\t": "\u00e9\ud83d\ude00é\\\"",
    "c": {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "x": {"y": [[7]]}}}]=]
  local marks =
    { "", '"', "\\", "{", "}", "[", "]", ":", "0", "1", "-", ".", "e", "\n", "\0", "\200" }
  for at = 0, #sample do
    for _, mark in ipairs(marks) do
      local text = at == 0 and sample or sample:sub(1, at - 1) .. mark .. sample:sub(at + 1)
      local expected, refusal = json.decode(text)
      -- Those are the two things that it allows beyond Jansson.
      if not (text:find(",%s*[]}]") or refusal and refusal:find("overflow")) then
        for _, span in ipairs({ 0, 1, 20 }) do
          local ok, value = pcall(whole, text, span)
          equal(
            ok and value and json.encode(value) or nil,
            expected and json.encode(expected),
            text
          )
        end
      end
    end
  end
end)

test("the reader of files takes comments, last commas and numbers of any size", function()
  local text = '// a\r{/* b */"a"/**/:[1,/*,*/2,],// c\n"b":"// /*","c":18446744073709551616,}// d'
  for _, span in ipairs({ 0, 1 }) do
    local value = whole(text, span)
    equal({ value.a[2], #value.a, value.b, value.c }, { 2, 2, "// /*", 2 ^ 64 })
  end
  equal(json.read("[-9223372036854775808]")[1], json.decode("[-9223372036854775808]")[1])
end)

test("the reader of files says what is wrong, and where", function()
  for text, expected in pairs({
    ['{\r\n"é": 1 "b": 2}'] = { "expected , or }", 2, 8 },
    ["[1,,]"] = { "expected a value", 1, 4 },
    ["[1 /* 2]"] = { "comment is not closed", 1, 4 },
    ['{"a": [1'] = { "ends too soon", 1, 9 },
    ["{a: 1}"] = { "double quotes", 1, 2 },
    ['["C:\\game"]'] = { "bad escape", 1, 2 },
    ['{"a": 1,\n"b": [], "a": 2}'] = { "duplicate", 2, 10 },
  }) do
    local value, message, line, column = json.read(text)
    equal({ value, line, column }, { nil, expected[2], expected[3] }, text)
    spec.contains(message, expected[1])
  end
  spec.raises(function()
    return json.read('{"a": [],\n"a": 2}', 1, "big.json").a
  end, "big.json:2:1: invalid JSON", "duplicate")
end)

test("xml that declares entities or nests without end is refused", function()
  for text, part in pairs({
    ['<!DOCTYPE a [<!ENTITY x "y">]><a b="&x;"/>'] = "DOCTYPE",
    ['<!DOCTYPE a SYSTEM "other.dtd"><a/>'] = "DOCTYPE",
    [("<a>"):rep(1000) .. "<a/>"] = "nested too deeply",
    ["<a><b></a>"] = "mismatched",
  }) do
    local root, message, line = xml.parse(text)
    equal({ root, line }, { nil, 1 })
    spec.contains(message, part)
  end
end)
