-- The scripting language of BehaviorTree.CPP 4.
local compile = require("tickwood.files.script.compile")
local ports = require("tickwood.files.btcpp.ports")
local values = require("tickwood.files.values")

local ASSIGNMENTS, COMPARISONS = ":= = += -= *= /=", "== != < <= > >="
local EPSILON = 2 ^ -23

---The number that a value stands for: a text may be a numeral, a boolean or an enum's name.
local function as_comparable(value, setting)
  if type(value) == "boolean" then
    return value and 1 or 0
  elseif type(value) == "string" then
    local enum = setting and setting.enums[value]
    return values.number(enum or value) or as_comparable(ports.convert.boolean(value))
  end
  return type(value) == "number" and value or nil
end

local function to_number(value, setting)
  local number = as_comparable(value, setting)
  return (number or error(("a script needs a number, got %s"):format(values.show(value)), 0)) + 0.0
end

local function truth(value)
  local number = as_comparable(value)
  if number then
    return number ~= 0
  end
  return type(value) ~= "nil" and not rawequal(value, "")
end

local function equal(a, b, setting)
  if rawequal(a, b) or type(a) == "string" and type(b) == "string" then
    return rawequal(a, b)
  end
  a, b = as_comparable(a, setting), as_comparable(b, setting)
  return a ~= nil and b ~= nil and math.abs(a - b) <= EPSILON
end

local binary = { [".."] = compile.join, ["=="] = equal }
compile.numeric(binary, "+ - * / < <= > >= & | ^", to_number, compile.whole)
local add = binary["+"]

binary["+"] = function(a, b, setting)
  -- With stubs, the 0 of an unset key may stand for a text.
  local is_text = type(a) == "string" and (type(b) == "string" or setting.lenient and b == 0)
    or type(b) == "string" and setting.lenient and a == 0
  return is_text and compile.join(a, b) or add(a, b, setting)
end

binary["!="] = function(a, b, setting)
  return not equal(a, b, setting)
end

local function read(key, setting)
  return function(bb)
    local value = setting.enums[key]
    if value == nil then
      value = ports.get(bb, key)
    end
    if value == nil then
      return setting.lenient and 0
        or error(('the script reads "%s", which is not set'):format(key), 0)
    end
    return value
  end
end

-- Both sides are always evaluated, so an assignment on the right always happens.
binary["&&"] = function(a, b)
  return truth(a) and truth(b)
end
binary["||"] = function(a, b)
  return truth(a) or truth(b)
end

local forms = {}

function forms.chain(syntax, descend, setting)
  local operands, operators = {}, syntax.value
  for index, operand in ipairs(syntax) do
    operands[index] = descend(operand)
  end
  return function(bb)
    local left = operands[1](bb)
    for index = 1, #operators do
      local right = operands[index + 1](bb)
      if not binary[operators[index]](left, right, setting) then
        return false
      end
      left = right
    end
    return true
  end
end

local function assignment(syntax, descend, setting)
  if syntax[1].op ~= "name" then
    error(("the left of %s must be a key; to compare, write =="):format(syntax.op), 0)
  end
  local key, right = syntax[1].value, descend(syntax[2])
  local combine = binary[syntax.op:sub(1, -2)]
  local creates = syntax.op == ":=" or not combine and setting.entries and setting.entries[key]
  return function(bb)
    local value, old = right(bb), ports.get(bb, key)
    if old == nil and not (creates or setting.lenient) then
      error(('the script assigns to "%s", which is not set; create it with :='):format(key), 0)
    end
    value = combine and combine(old or 0, value, setting)
      or ports.like(old, value, key, setting.enums)
    ports.set(bb, key, value)
    return value
  end
end
for op in ASSIGNMENTS:gmatch("%S+") do
  forms[op] = assignment
end

---@type tickwood.Dialect
local dialect = {
  grammar = {
    binary = compile.powers({
      ASSIGNMENTS,
      "",
      "||",
      "&&",
      COMPARISONS,
      "| ^",
      "&",
      "+ - ..",
      "* /",
    }),
    ternary = 2,
    unary = { ["-"] = 10, ["!"] = 10, ["~"] = 10 },
    right = values.set(ASSIGNMENTS),
    chained = values.set(COMPARISONS),
    constants = { ["true"] = { value = true }, ["false"] = { value = false } },
    name = "^[%a_@\128-\255][%w_\128-\255]*",
    statements = true,
    continuations = true,
  },
  truth = truth,
  chooses = function(value)
    return type(value) == "string" and value ~= "" or truth(value)
  end,
  read = read,
  binary = binary,
  forms = forms,
  unary = {
    ["-"] = function(value)
      return compile.whole(-to_number(value))
    end,
    ["~"] = function(value)
      return compile.whole(compile.operations["^"](to_number(value), -1))
    end,
    ["!"] = function(value)
      return not truth(value)
    end,
  },
}

return dialect
