-- The JavaScript-like expressions of behavior3-ts's Check and Calculate.
local compile = require("tickwood.files.script.compile")
local values = require("tickwood.files.values")

local function to_number(value)
  if type(value) == "boolean" then
    return value and 1.0 or 0.0
  elseif type(value) ~= "number" then
    error(("an expression needs a number, got %s"):format(values.show(value)), 0)
  end
  return value + 0.0
end

local function to_uint32(value)
  local number = values.number(to_number(value)) or 0
  return (number < 0 and math.ceil(number) or math.floor(number)) % 2 ^ 32
end

local function to_int32(value)
  local number = to_uint32(value)
  return math.floor(number >= 2 ^ 31 and number - 2 ^ 32 or number)
end

local function truth(value)
  return value ~= nil and value ~= false and value ~= 0 and value ~= "" and value == value
end

local function equal(a, b)
  return a == b
end

local function differ(a, b)
  return a ~= b
end

local binary = { ["=="] = equal, ["==="] = equal, ["!="] = differ, ["!=="] = differ }
compile.numeric(binary, "+ - * / < <= > >=", to_number, compile.whole)
compile.numeric(binary, "& | ^", to_int32)
local add = binary["+"]

binary["+"] = function(a, b, setting)
  return (type(a) == "string" or type(b) == "string") and compile.join(a, b) or add(a, b, setting)
end
binary["%"] = function(a, b)
  return compile.whole(math.fmod(to_number(a), to_number(b)))
end
binary["<<"] = function(a, b)
  return to_int32(to_uint32(a) * 2 ^ (to_uint32(b) % 32))
end
binary[">>"] = function(a, b)
  return math.floor(to_int32(a) / 2 ^ (to_uint32(b) % 32))
end
binary[">>>"] = function(a, b)
  return math.floor(to_uint32(a) / 2 ^ (to_uint32(b) % 32))
end

function binary.index(object, key, setting)
  local is_object = type(object) == "table" or type(object) == "userdata"
  if
    key == "length"
    and (type(object) == "string" or type(object) == "table" and object.length == nil)
  then
    return #object
  elseif is_object then
    return object[type(key) == "number" and key + 1 or key]
  end
  return setting.lenient and 0
    or error(("cannot read %s of %s"):format(values.show(key), values.show(object)), 0)
end

---@type tickwood.Dialect
local dialect = {
  grammar = {
    binary = compile.powers({
      "",
      "||",
      "&&",
      "|",
      "^",
      "&",
      "== != === !==",
      "< <= > >=",
      "<< >> >>>",
      "+ -",
      "* / %",
    }),
    ternary = 1,
    unary = { ["-"] = 12, ["+"] = 12, ["!"] = 12, ["~"] = 12 },
    right = {},
    constants = {
      ["true"] = { value = true },
      ["false"] = { value = false },
      null = {},
      undefined = {},
    },
    name = "^[%a_$][%w_$]*",
    suffixes = true,
  },
  truth = truth,
  -- A blackboard cannot tell null from undefined, so an unset key is an error only where it is used.
  read = function(key, setting)
    return function(bb)
      local value = bb:Get(key)
      return value == nil and setting.lenient and 0 or value
    end
  end,
  binary = binary,
  forms = { ["&&"] = compile.short_circuit(false), ["||"] = compile.short_circuit(true) },
  unary = {
    ["-"] = function(value)
      return compile.whole(-to_number(value))
    end,
    ["+"] = function(value)
      return compile.whole(to_number(value))
    end,
    ["~"] = function(value)
      return -to_int32(value) - 1
    end,
    ["!"] = function(value)
      return not truth(value)
    end,
  },
}

return dialect
