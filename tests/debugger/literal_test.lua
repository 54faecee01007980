local literal = require("tickwood.debugger.literal")
local spec = require("support.spec")

spec.test("what is shown exactly reads back as the same value", function()
  local bytes = {}
  for byte = 0, 255 do
    bytes[byte + 1] = string.char(byte)
  end
  -- stylua: ignore
  local values = {
    0, -7, 0.1, 100.0, 1e300, -2.5e-9, math.huge, -math.huge, 2 ^ 53, rawget(math, "mininteger") or 1,
    true, false, "", 'a "b" \\ \'c\'', "héllo 世界", table.concat(bytes),
    {}, { 1, "two", false }, { x = 1, ["not a name"] = { 2 }, [10] = true, [0.5] = 1 },
  }
  local number_type = rawget(math, "type") or type
  for _, value in ipairs(values) do
    local text, exact = literal.show(value)
    spec.equal({ literal.parse(text), exact }, { value, true }, text)
    if type(value) == "number" then
      spec.equal(number_type(literal.parse(text)), number_type(value), text)
    end
  end
  spec.equal(literal.show(literal.parse("nan")), "nan")
  spec.equal(literal.parse(" nil "), nil)
end)

spec.test("literals may be written as in Lua", function()
  spec.equal(literal.parse("{ 'a'; b = 0x10, [2] = .5, }"), { "a", 0.5, b = 16 })
end)

spec.test("entities, cycles and large values are cut short, and run no metamethod", function()
  local cycle, large = {}, {}
  cycle.next = cycle
  for index = 1, 10000 do
    large[index] = index
  end
  local entity = setmetatable({ hp = 3 }, { __tostring = error, __index = error, __pairs = error })
  spec.equal({ literal.show(entity) }, { "{hp = 3}", false })
  spec.equal({ literal.show(cycle) }, { "{next = {next = {...}}}", false })
  spec.equal({ literal.show(large) }, { "{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, ...}", false })
  spec.equal({ literal.show(("x"):rep(5000)) }, { '"' .. ("x"):rep(1000) .. '"...', false })
  spec.equal(select(2, literal.show(print)), false)
end)

spec.test("code and malformed values are refused, with the column", function()
  for text, message in pairs({
    ["os.exit(1)"] = "column 1: expected a number",
    ["guard"] = "text in quotes",
    [""] = "expected a number",
    ["1 + 1"] = "column 3: expected nothing after the value",
    ["1,5"] = "column 2",
    ["{function() end}"] = "column 2",
    ['"open'] = "closing",
    ['"\\q"'] = "unknown escape",
    ["{1 2}"] = "column 4: expected }",
    ["{[nil] = 1}"] = "a key cannot be nil",
    [("{"):rep(10000)] = "nest at most 32 deep",
  }) do
    spec.raises(function()
      literal.parse(text)
    end, message)
  end
end)
