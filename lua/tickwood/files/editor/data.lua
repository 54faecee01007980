-- The leaves of behavior3lua and behavior3-ts that test and move data. Each entry takes a use, and
-- returns a function of the blackboard and the inputs, which answers a status and the outputs.
local bt = require("tickwood")
local compile = require("tickwood.files.script.compile")
local limits = require("tickwood.files.limits")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")
local variables = require("tickwood.files.editor.variables")

local SUCCESS, FAILURE = bt.SUCCESS, bt.FAILURE
local DIALECTS = {
  b3lua = require("tickwood.files.script.lua"),
  b3ts = require("tickwood.files.script.js"),
}

---@type table<string, fun(use: tickwood.ForeignUse): function>
local data = {}

---For an input of the wrong type, behavior3lua fails and behavior3-ts answers its error status.
local function refusal_of(use)
  return use.family == "b3ts" and not use.setting.lenient and bt.ERROR or FAILURE
end

---Makes a leaf whose first input is a list or an object.
local function on_table(make)
  return function(use)
    local fn, refusal = make(use), refusal_of(use)
    return function(bb, object, ...)
      if type(object) ~= "table" then
        return refusal
      end
      return fn(bb, object, ...)
    end
  end
end

local function always(fn)
  return function()
    return fn
  end
end

local function found(value, ...)
  if value == nil then
    return FAILURE
  end
  return SUCCESS, value, ...
end

local function expression(use)
  local text = use.args.value
  if type(text) ~= "string" and type(text) ~= "number" then
    error(("%s needs an expression as its argument value"):format(use.name), 0)
  end
  return compile.script(DIALECTS[use.family], tostring(text), use.setting)
end

function data.Check(use)
  local evaluate, truth = expression(use), DIALECTS[use.family].truth
  return function(bb)
    return truth(evaluate(bb))
  end
end

function data.Calculate(use)
  local evaluate = expression(use)
  return function(bb)
    return SUCCESS, evaluate(bb)
  end
end

local COMPARISONS = { { "gt", ">" }, { "ge", ">=" }, { "eq", "==" }, { "lt", "<" }, { "le", "<=" } }

function data.Cmp(use)
  local has_expression = use.args.value ~= nil and use.args.value ~= ""
  local evaluate, setting = has_expression and expression(use), use.setting
  local compare, bound
  for _, comparison in ipairs(COMPARISONS) do
    if not compare and use.args[comparison[1]] then
      compare = DIALECTS.b3lua.binary[comparison[2]]
      bound = select(2, variables.number(use, 0, comparison[1]))
    end
  end
  return function(bb, value)
    value = value or evaluate and evaluate(bb) or nil
    if compare and type(value) == "number" then
      return compare(value, bound, setting)
    elseif not setting.lenient then
      local fault = compare and "a number, got " .. values.show(value) or "gt, ge, eq, lt or le"
      error("Cmp needs " .. fault, 0)
    end
    return FAILURE
  end
end

data.IsNull = always(function(_, value)
  return value == nil
end)

data.NotNull = always(function(_, value)
  return value ~= nil
end)

data.Includes = on_table(always(function(_, list, wanted)
  for _, item in ipairs(list) do
    if item == wanted then
      return SUCCESS
    end
  end
  return FAILURE
end))

---A table in the file is copied for each use, so that agents do not share it.
local function value_reader(use, index)
  local read, constant = variables.either(use, index, "value"), use.args.value
  return function(bb)
    local value = read(bb)
    return rawequal(value, constant) and values.copy(value) or value
  end
end

function data.Let(use)
  local read = value_reader(use, 1)
  return function(bb)
    return SUCCESS, read(bb)
  end
end

data.Clear = always(function()
  return SUCCESS
end)

data.Now = always(function()
  return SUCCESS, bt.Self():Time()
end)

data.Push = on_table(always(function(_, list, item)
  list[#list + 1] = item
  return SUCCESS
end))

local function concat(first, second)
  if #first + #second > limits.NODES then
    error("Concat would make a list longer than the limit of 1,000,000", 0)
  end
  local joined = {}
  for _, list in ipairs({ first, second }) do
    for _, item in ipairs(list) do
      joined[#joined + 1] = item
    end
  end
  return joined
end

data.Concat = on_table(function(use)
  local refusal = refusal_of(use)
  return function(_, first, second)
    if type(second) ~= "table" then
      return refusal
    end
    return SUCCESS, concat(first, second)
  end
end)

data.Index = on_table(function(use)
  local read, refusal = variables.either(use, 2, "index"), refusal_of(use)
  local key, is_lua = use.input[2] ~= "" and use.input[2], use.family == "b3lua"
  return function(bb, list)
    local index = read(bb)
    if type(index) == "nil" and key and refusal ~= FAILURE then
      error(('the input "%s", for the index, is not set'):format(key), 0)
    end
    -- behavior3lua reads a text as a number only in the argument.
    local number = not (is_lua and type(index) == "string" and key and bb:Has(key))
      and values.number(index)
    if not number then
      return refusal
    elseif type(index) ~= "number" and type(list[number + 1]) == "nil" then
      return refusal
    end
    return found(list[number + 1])
  end
end)

data.RandomIndex = on_table(function(use)
  local tells_index = use.family == "b3ts"
  return function(_, list)
    local index = #list > 0 and bt.Self():Random(#list) or 1
    return found(list[index], tells_index and index - 1 or nil)
  end
end)

local function field_reader(use)
  local read, setting = variables.either(use, 2, "field"), use.setting
  return function(bb)
    return read(bb) or setting.lenient and "" or error("the field's name is not set", 0)
  end
end

data.GetField = on_table(function(use)
  local field = field_reader(use)
  return function(bb, object)
    return found(object[field(bb)])
  end
end)

data.SetField = on_table(function(use)
  local field, value = field_reader(use), value_reader(use, 3)
  return function(bb, object)
    object[field(bb)] = value(bb)
    return SUCCESS
  end
end)

function data.Random(use)
  local min, max, floors =
    variables.number(use, 1, "min"), variables.number(use, 2, "max"), use.args.floor
  return function(bb)
    local value = min(bb) + bt.Self():Random() * (max(bb) - min(bb))
    return SUCCESS, floors and math.floor(value) or value
  end
end

function data.Log(use)
  local message = values.text(use.args.message)
  return function(_, value)
    local line = value == nil and message or message .. " " .. tostring(value)
    print((line:gsub("[%z\1-\8\11-\31\127]", " "):gsub("\194[\128-\159]", " ")))
    return SUCCESS
  end
end

local function fold(combine)
  return function(numbers)
    local result = numbers[1]
    for index = 2, #numbers do
      result = combine(result, numbers[index])
    end
    return result
  end
end

local function of(count, fn)
  return function(numbers)
    return #numbers == count and fn(numbers[1], numbers[2]) or nil
  end
end

local sum = fold(compile.operations["+"])

-- Each gives nil for operands that do not suit it.
-- stylua: ignore
local OPERATIONS = {
  abs = of(1, math.abs), ceil = of(1, math.ceil), floor = of(1, math.floor),
  sin = of(1, math.sin), cos = of(1, math.cos), tan = of(1, math.tan), sqrt = of(1, math.sqrt),
  log = of(1, function(x) return math.log(x) end),
  round = of(1, function(x) return math.floor(x + 0.5) end),
  sign = of(1, function(x) return x > 0 and 1 or x < 0 and -1 or 0 end),
  pow = of(2, function(x, y) return x ^ y end),
  atan2 = of(2, rawget(math, "atan2") or math.atan),
  min = fold(math.min), max = fold(math.max), sum = sum, product = fold(compile.operations["*"]),
  average = function(numbers) return numbers[1] and sum(numbers) / #numbers end,
  random = function() return bt.Self():Random() end,
  randInt = of(2, function(low, high)
    low, high = math.ceil(low), math.floor(high)
    return low <= high and bt.Self():Random(low, high)
  end),
  randFloat = of(2, function(low, high)
    return low <= high and low + bt.Self():Random() * (high - low)
  end),
}

function data.Math(use)
  local args, operation = use.args, OPERATIONS[use.args.op]
  if not operation then
    error(
      ("Math has no op %s%s"):format(values.show(args.op), suggest.hint(args.op, OPERATIONS)),
      0
    )
  end
  return function(_, ...)
    local numbers = {}
    for index = 1, select("#", ...) do
      local value = select(index, ...)
      numbers[#numbers + 1] = value ~= nil and (values.number(value) or (0 / 0)) or nil
    end
    numbers[1] = values.number(args.value1) or numbers[1]
    numbers[2] = values.number(args.value2) or numbers[2]
    local result = (numbers[1] or not numbers[2]) and operation(numbers) or nil
    if result ~= result then
      return bt.ERROR
    end
    return found(result and compile.whole(result))
  end
end

return data
