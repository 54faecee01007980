-- The Lua expressions of behavior3lua's Check, Calculate and Cmp. Of calls, only math's are allowed.
local bt = require("tickwood")
local compile = require("tickwood.files.script.compile")
local values = require("tickwood.files.values")

local unpack = table.unpack or unpack
local has_integers = rawget(math, "type") ~= nil

local function to_number(value, setting)
  local number = type(value) == "number" and value or values.number(value)
  if not number and not (value == nil and setting.lenient) then
    error(("an expression needs a number, got %s"):format(values.show(value)), 0)
  end
  return number or 0
end

local function differ(a, b)
  return a ~= b
end

local binary = { ["~="] = differ, ["!="] = differ }
compile.numeric(binary, "+ - * / < <= > >=", to_number)

binary["=="] = function(a, b)
  return a == b
end

-- behavior3lua needs Lua 5.3, so where there are no integers, whole numbers stand for them.
local function is_integer(number)
  return has_integers and math.type(number) == "integer" or not has_integers and number % 1 == 0
end

local function shift(a, bits)
  local moved = bits >= 0 and a * 2 ^ math.min(bits, 64) or math.floor(a / 2 ^ math.min(-bits, 64))
  if math.abs(bits) >= 64 then
    return 0
  elseif bits < 0 and a < 0 then
    return moved + 2 ^ (64 + bits)
  end
  moved = math.fmod(moved, 2 ^ 64)
  return moved >= 2 ^ 63 and moved - 2 ^ 64 or moved < -2 ^ 63 and moved + 2 ^ 64 or moved
end

-- Exact up to 53 bits, for a Lua that lacks these operators.
local INTEGER_OPERATIONS = {
  ["&"] = compile.operations["&"],
  ["|"] = compile.operations["|"],
  ["~"] = compile.operations["^"],
  ["<<"] = shift,
  [">>"] = function(a, bits)
    return shift(a, -bits)
  end,
  ["//"] = function(a, b)
    return math.floor(a / b)
  end,
}
for op in pairs(has_integers and load and INTEGER_OPERATIONS or {}) do
  INTEGER_OPERATIONS[op] = assert(load("local a, b = ... return a " .. op .. " b"))
end

local function dividing(what, apply)
  return function(a, b, setting)
    a, b = to_number(a, setting), to_number(b, setting)
    if b == 0 and is_integer(a) and is_integer(b) and not setting.lenient then
      error(("an expression takes a %s by zero; check the divisor first"):format(what), 0)
    end
    -- With stubs, the 0 may be that of an unset key.
    return b == 0 and setting.lenient and 0 or apply(a, b)
  end
end

binary["//"] = dividing("whole division", INTEGER_OPERATIONS["//"])
binary["%"] = dividing("remainder", function(a, b)
  return a % b
end)

local function to_integer(value, setting)
  local number = to_number(value, setting)
  if number % 1 ~= 0 or number < -2 ^ 63 or number >= 2 ^ 63 then
    error(("bit operators need whole numbers, got %s"):format(values.show(value)), 0)
  end
  return number
end

for op in ("& | ~ << >>"):gmatch("%S+") do
  local apply = INTEGER_OPERATIONS[op]
  binary[op] = function(a, b, setting)
    return apply(to_integer(a, setting), to_integer(b, setting))
  end
end
binary["^"] = function(a, b, setting)
  return to_number(a, setting) ^ to_number(b, setting)
end
binary[".."] = function(a, b, setting)
  return compile.join(
    type(a) == "string" and a or tostring(to_number(a, setting)),
    type(b) == "string" and b or tostring(to_number(b, setting))
  )
end

function binary.index(object, key, setting)
  if type(object) == "table" or type(object) == "userdata" then
    return object[key]
  elseif not setting.lenient then
    error(("cannot read %s of %s"):format(values.show(key), values.show(object)), 0)
  end
  return nil
end

local MATH = {
  random = function(...)
    return bt.Self():Random(...)
  end,
}
for name in
  ("abs acos asin atan ceil cos deg exp floor fmod huge log max min pi rad sin sqrt tan"):gmatch(
    "%S+"
  )
do
  MATH[name] = math[name]
end

local function member_of_math(syntax)
  local object, key = syntax[1], syntax[2]
  return syntax.op == "index"
    and object.op == "name"
    and object.value == "math"
    and key.op == "value"
    and MATH[key.value]
end

local both, either = compile.short_circuit(false), compile.short_circuit(true)
local forms = { ["and"] = both, ["&&"] = both, ["or"] = either, ["||"] = either }

function forms.index(syntax, descend, setting)
  local constant = member_of_math(syntax)
  local object, key = descend(syntax[1]), descend(syntax[2])
  return function(bb)
    return type(constant) == "number" and constant or binary.index(object(bb), key(bb), setting)
  end
end

function forms.call(syntax, descend, setting)
  local fn, operands = member_of_math(syntax[1]), {}
  if type(fn) ~= "function" then
    error("a tree file cannot call functions other than math's; bind a leaf for that", 0)
  end
  for index = 2, #syntax do
    operands[index - 1] = descend(syntax[index])
  end
  return function(bb)
    local numbers = {}
    for index, operand in ipairs(operands) do
      numbers[index] = to_number(operand(bb), setting)
    end
    local called, result = pcall(fn, unpack(numbers))
    if not called then
      local cause = tostring(result):gsub("^.-%.lua:%d+: ", "")
      error(("math.%s in an expression: %s"):format(syntax[1][2].value, cause), 0)
    end
    return result
  end
end

---@type tickwood.Dialect
local dialect = {
  grammar = {
    binary = compile.powers({
      "or ||",
      "and &&",
      "== ~= != < <= > >=",
      "|",
      "~",
      "&",
      "<< >>",
      "..",
      "+ -",
      "* / // %",
      "",
      "^",
    }),
    unary = { ["-"] = 11, ["not"] = 11, ["#"] = 11, ["~"] = 11 },
    right = values.set(".. ^"),
    constants = { ["true"] = { value = true }, ["false"] = { value = false }, ["nil"] = {} },
    name = "^[%a_][%w_]*",
    suffixes = true,
    escapes = true,
  },
  truth = function(value)
    return value ~= nil and value ~= false
  end,
  read = function(key)
    return function(bb)
      return bb:Get(key)
    end
  end,
  binary = binary,
  forms = forms,
  unary = {
    ["-"] = function(value, setting)
      return -to_number(value, setting)
    end,
    ["~"] = function(value, setting)
      return binary["~"](value, -1, setting)
    end,
    ["not"] = function(value)
      return not value
    end,
    ["#"] = function(value, setting)
      if type(value) == "table" or type(value) == "string" then
        return #value
      end
      return setting.lenient and 0 or error(("%s has no length"):format(values.show(value)), 0)
    end,
  },
}

return dialect
