-- Turns a syntax tree into closures over the blackboard, and holds what the dialects share.
local limits = require("tickwood.files.limits")
local parse = require("tickwood.files.script.parse")
local values = require("tickwood.files.values")

local compile = {}

---@alias tickwood.Script fun(bb: tickwood.Blackboard): any

---@class tickwood.Dialect
---@field grammar tickwood.Grammar
---@field truth fun(value: any): boolean
---@field chooses? fun(value: any): boolean the truth of the test before "?", where that differs
---@field read fun(key: string, setting: tickwood.Setting): tickwood.Script
---@field unary table<string, fun(a: any, setting: tickwood.Setting): any>
---@field binary table<string, fun(a: any, b: any, setting: tickwood.Setting): any>
---@field forms table<string, function> by operator, for those that decide what is evaluated

local FORMS = {}

function FORMS.value(syntax)
  local value = syntax.value
  return function()
    return value
  end
end

FORMS["?"] = function(syntax, descend, _, dialect)
  local test, yes, no, truth =
    descend(syntax[1]), descend(syntax[2]), descend(syntax[3]), dialect.chooses or dialect.truth
  return function(bb)
    return (truth(test(bb)) and yes or no)(bb)
  end
end

local function in_turn(statements)
  return function(bb)
    local result
    for index = 1, #statements do
      result = statements[index](bb)
    end
    return result
  end
end

function FORMS.call()
  error("a tree file cannot call functions; bind a leaf for that", 0)
end

---The form of `and` or `or`: the left operand is the result if its truth is `decisive`.
---@param decisive boolean
---@return function
function compile.short_circuit(decisive)
  return function(syntax, descend, _, dialect)
    local left, right, truth = descend(syntax[1]), descend(syntax[2]), dialect.truth
    return function(bb)
      local value = left(bb)
      if truth(value) == decisive then
        return value
      end
      return right(bb)
    end
  end
end

---Makes the scripts that apply one operator. They share its upvalues, which are half their memory.
local function applier(apply, setting)
  local make = {}
  function make.unary(operand)
    return function(bb)
      return apply(operand(bb), setting)
    end
  end
  function make.binary(left, right)
    return function(bb)
      return apply(left(bb), right(bb), setting)
    end
  end
  function make.with_constant(left, constant)
    return function(bb)
      return apply(left(bb), constant, setting)
    end
  end
  return make
end

---Gives the function that compiles a piece of syntax. All its scripts share their readers of keys.
local function compiler(dialect, setting)
  local readers, appliers = {}, {}
  local function descend(syntax)
    local op, left, right = syntax.op, syntax[1], syntax[2]
    local form = dialect.forms[op] or FORMS[op]
    if op == "value" then
      syntax.script = syntax.script or form(syntax)
      return syntax.script
    elseif form then
      return form(syntax, descend, setting, dialect)
    elseif op == "name" then
      readers[syntax.value] = readers[syntax.value] or dialect.read(syntax.value, setting)
      return readers[syntax.value]
    end
    local apply = (right and dialect.binary or dialect.unary)[op]
    local make = appliers[apply] or applier(apply, setting)
    appliers[apply] = make
    if not right then
      return make.unary(descend(left))
    elseif right.op == "value" then
      return make.with_constant(descend(left), right.value)
    end
    return make.binary(descend(left), descend(right))
  end
  return descend
end

---Raises if the text is not an expression of the dialect.
---@param dialect tickwood.Dialect
---@param text string
---@param setting tickwood.Setting
---@return tickwood.Script
function compile.script(dialect, text, setting)
  local descend = rawget(setting, dialect) or compiler(dialect, setting)
  setting[dialect] = descend
  local first, all = parse(dialect.grammar, text, descend)
  return all and all[2] and in_turn(all) or first
end

---Binding powers from groups of operators, the loosest first.
---@param groups string[]
---@return table<string, integer>
function compile.powers(groups)
  local powers = {}
  for power, group in ipairs(groups) do
    for op in group:gmatch("%S+") do
      powers[op] = power
    end
  end
  return powers
end

---Gives each of the operators in `words` the operation on two numbers, after `convert`.
---@param binary table
---@param words string
---@param convert fun(value: any, setting: tickwood.Setting): number
---@param finish? fun(result: any): any
function compile.numeric(binary, words, convert, finish)
  for op in words:gmatch("%S+") do
    local apply = compile.operations[op]
    binary[op] = function(a, b, setting)
      if compile.orderings[op] and type(a) == "string" and type(b) == "string" then
        return apply(a, b)
      end
      local result = apply(convert(a, setting), convert(b, setting))
      return finish and type(result) == "number" and finish(result) or result
    end
  end
end

-- The two Luas share no bit operators, so these count in two's complement by hand.
local function bitwise(table_of_bits)
  return function(a, b)
    if a % 1 ~= 0 or b % 1 ~= 0 then
      error("bit operators need whole numbers", 0)
    end
    local result, weight = 0, 1
    while (a ~= 0 and a ~= -1) or (b ~= 0 and b ~= -1) do
      result = result + weight * table_of_bits[a % 2 + b % 2]
      a, b, weight = math.floor(a / 2), math.floor(b / 2), weight * 2
    end
    return result - weight * table_of_bits[-a - b]
  end
end

compile.orderings = values.set("< <= > >=")

-- stylua: ignore
compile.operations = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["<"] = function(a, b) return a < b end,
  ["<="] = function(a, b) return a <= b end,
  [">"] = function(a, b) return a > b end,
  [">="] = function(a, b) return a >= b end,
  -- Each table gives a result's bit by how many of the two bits are set.
  ["&"] = bitwise({ [0] = 0, 0, 1 }),
  ["|"] = bitwise({ [0] = 0, 1, 1 }),
  ["^"] = bitwise({ [0] = 0, 1, 0 }),
}

---For dialects whose numbers are all floats: a whole result is an integer, as a reader expects.
---@param number number
---@return number
function compile.whole(number)
  return number % 1 == 0 and math.abs(number) <= 2 ^ 53 and math.floor(number) or number
end

---Joins two texts. One that doubles on each line would otherwise take all of the host's memory.
---@param a any
---@param b any
---@return string
function compile.join(a, b)
  a = type(a) == "number" and values.numeral(compile.whole(a)) or tostring(a)
  b = type(b) == "number" and values.numeral(compile.whole(b)) or tostring(b)
  if #a + #b > limits.BYTES then
    error("a script made a text longer than the limit of 64 MiB", 0)
  end
  return a .. b
end

return compile
