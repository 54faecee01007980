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

test("xml elements have a tag, a line, attributes and children", function()
  equal(xml.parse('<a x="1 &amp; 2">\n text<b/></a>'), {
    tag = "a",
    line = 1,
    attributes = { x = "1 & 2" },
    { tag = "b", line = 2, attributes = {} },
  })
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
