-- Writes an expression that sees the game as Lua statements, from its parsed form.
--
-- The code does only what is plainly the same in Lua as in the engine. At anything else, such as a
-- string where a number should be, it hands the tick back with the values that it has read so far.
-- The engine then works the expression out from those, and so words any error itself.
local Writer = require("tickwood.compile.writer")
local dialect = require("tickwood.compile.dialect")
local expressions = require("tickwood.tree.expressions")
dialect.interpret(true, true)

local expression = {}

-- binding/generated.c has room for this many reads.
local MOST_READS, MOST_PARTS = 16, 40

local READS = { field = true, index = true, length = true, method = true, ["function"] = true }
local ORDERS = { ["<"] = true, ["<="] = true, [">"] = true, [">="] = true }

-- Without integers, these would round or overflow where the engine does not.
local NEED_INTEGERS = { ["//"] = true, ["%"] = true, ["^"] = true, floor = true, ceil = true }
-- The last digit of a logarithm differs from one Lua to the next.
local NEVER = { log = true }

local function part_obstacle(part, place)
  local name = part.name
  if part.type == "operator" or part.type == "builtin" then
    local is_square = name == "^" and part[2].value == 2
    if NEVER[name] or NEED_INTEGERS[name] and not dialect.has_integers and not is_square then
      return ("this Lua's `%s` is not quite the engine's"):format(name)
    end
  elseif part.type == "constant" then
    local inexact = part.integer and not dialect.has_integers and math.abs(part.value) >= 2 ^ 53
    return inexact and "this Lua cannot hold one of its integers" or nil
  elseif part.type == "key" and (place.in_scope or name:find("^%u")) then
    return place.in_scope and "it reads a key inside a Scope"
      or "a key with a capital may be the name of a method"
  elseif part.type == "function" and place.functions then
    return not Writer.can_call(place.functions[name]) and "it calls a C function" or nil
  end
end

-- Returns how many reads the expression has; or nil and why it is left to the engine. Its keys count
-- among them if it has any other, as the game's code may write one that has been read.
local function survey(root, place)
  local waiting, count, reads, keys = { root }, 0, 0, 0
  while waiting[1] do
    local part = table.remove(waiting)
    count, reads = count + 1, reads + (READS[part.type] and 1 or 0)
    keys = keys + (part.type == "key" and 1 or 0)
    local obstacle = (count > MOST_PARTS or reads > 0 and reads + keys > MOST_READS)
        and "it is too long"
      or part_obstacle(part, place)
    if obstacle then
      return nil, obstacle
    end
    for _, operand in ipairs(part) do
      waiting[#waiting + 1] = operand
    end
  end
  return reads > 0 and reads + keys or 0
end

---Why generated code cannot work an expression out; nil if it can.
---@param source string
---@param place {in_scope: boolean?, functions: table<string, function>?}
---@return string?
function expression.obstacle(source, place)
  local syntax = not dialect.is_narrow and expressions.parse(source)
  if not syntax then
    return "this Lua's numbers are narrower than the engine's"
  end
  return (select(2, survey(syntax.root, place)))
end

---@class tickwood.Evaluation
---@field writer tickwood.Writer
---@field step tickwood.Step
---@field place tickwood.CodePlace
---@field logs boolean It has several reads, so each is written down as it is made.
---@field made integer? The reads so far, unless that depends on a short circuit.
---@field written integer The reads that have been written.
---@field sites integer Those of them that are not of keys.
---@field last string? The local that holds the only read, once that is made.
---@field logs_keys boolean Its keys count as reads.
---@field numbers table<string, boolean> The locals and literals that are known to be numbers.
local Evaluation = {}
Evaluation.__index = Evaluation

function Evaluation:hold(source, is_number)
  local writer = self.writer
  writer.depth = writer.depth + 1
  local name = "v" .. writer.depth
  writer:line("local %s = %s", name, source)
  self.numbers[name] = is_number
  return name
end

function Evaluation:hand_back_if(condition)
  local read = self.last and "1, " .. self.last or "0"
  self.writer:line("if %s then return %s, %s end", condition, self.place.stop, read)
end

function Evaluation:require_number(value)
  if not self.numbers[value] then
    local known = dialect.is_jit and "" or ("not small[%s] and "):format(value)
    self:hand_back_if(('%stype(%s) ~= "number"'):format(known, value))
    self.numbers[value] = true
  end
  return value
end

-- For a value that is only compared with a number. An interpreter calls `type` slowly, but refuses
-- a `for` over anything else at once. The message handler picks up the local `checked`.
function Evaluation:require_comparable(value)
  if self.numbers[value] or dialect.is_jit or not (self.logs or value == self.last) then
    self:require_number(value)
    return
  end
  local form = "if not small[%s] then local %s = %s for _ = %s, -1e300 do break end "
    .. "if %s < 0 then end end"
  self.writer:line(form, value, self.logs and "_" or "checked", value, value, value)
end

-- Makes a read or a call of the game's. `source` is only evaluated here.
function Evaluation:read(source)
  self.sites = self.sites + 1
  if self.sites > 1 then
    self.writer:line("progress[1] = %s reads[2] = %d", self.place.position, self.sites)
  end
  return self:note_read(self:hold(source))
end

function Evaluation:note_read(value)
  local writer = self.writer
  self.written = self.written + 1
  if not self.logs then
    self.last = value
  elseif self.made then
    self.made = self.made + 1
    writer:line("reads[%d] = %s reads[1] = %d", self.made + 3, value, self.made)
  else
    writer:line("reads[reads[1] + 4] = %s reads[1] = reads[1] + 1", value)
  end
  return value
end

function Evaluation:operands(part)
  local values = {}
  for index, operand in ipairs(part) do
    values[index] = self:value(operand)
  end
  return values
end

local function literal(part)
  local value = part.value
  if type(value) == "string" then
    return "(" .. Writer.quote(value) .. ")"
  elseif type(value) ~= "number" then
    return "(" .. tostring(value) .. ")"
  elseif part.integer and dialect.has_integers then
    return (value < 0 and "(0x%x)" or "(%d)"):format(value)
  elseif value ~= value or math.abs(value) == math.huge then
    return value ~= value and "(0 / 0)" or value > 0 and "(1 / 0)" or "(-1 / 0)"
  end
  -- The host's locale may write a comma.
  return "(" .. ("%.17e"):format(value):gsub("[^%de+-]+", ".") .. ")"
end

function Evaluation:short_circuit(part)
  -- That the left side is a number says nothing of the result.
  local writer, result = self.writer, self:hold((self:source(part[1])))
  local depth, made, written, numbers = writer.depth, self.made, self.written, self.numbers
  self.numbers = setmetatable({}, { __index = numbers })
  writer:line("if %s%s then", part.name == "or" and "not " or "", result)
  writer:line("%s = %s end", result, self:source(part[2]))
  self.numbers, writer.depth = numbers, depth
  self.made = self.written == written and made or nil
  return result
end

function Evaluation:operator(part)
  local name = part.name
  if name == "and" or name == "or" then
    return self:short_circuit(part)
  elseif name == "not" then
    return ("not (%s)"):format(self:source(part[1]))
  end
  local values = self:operands(part)
  local a, b = values[1], values[2]
  if name == "==" or name == "~=" then
    local plain = not dialect.is_jit and (part[1].type == "constant" or part[2].type == "constant")
    local same = (plain and "(%s == %s)" or "rawequal(%s, %s)"):format(a, b)
    return name == "==" and same or "not " .. same
  elseif ORDERS[name] and (self.numbers[a] or self.numbers[b]) then
    self:require_comparable(self.numbers[a] and b or a)
    return ("%s %s %s"):format(a, name, b)
  end
  self:require_number(a)
  if not b then
    return "-" .. a, true
  end
  self:require_number(b)
  -- An integer cannot be divided by 0; and without integers, a 0 may have the wrong sign.
  local divides = name == "//" or name == "%" or name == "/" and not dialect.has_integers
  if divides and (part[2].value or 0) == 0 then
    self:hand_back_if(b .. " == 0")
  end
  return ("%s %s %s"):format(a, name, b), not ORDERS[name]
end

function Evaluation:builtin(part)
  local name, values = part.name, self:operands(part)
  for _, value in ipairs(values) do
    self:require_number(value)
  end
  if name == "lerp" then
    return ("%s + (%s - %s) * %s"):format(values[1], values[2], values[1], values[3]), true
  elseif name ~= "min" and name ~= "max" and name ~= "clamp" then
    return ("builtins.%s(%s)"):format(name, values[1]), true
  end
  local result = self:hold(values[1], true)
  for index = 2, #values do
    local beaten = (name == "max" or name == "clamp" and index == 2) and "<" or ">"
    local other = values[index]
    self.writer:line("if %s %s %s then %s = %s end", result, beaten, other, result, other)
  end
  return result, true
end

function Evaluation:length(object)
  -- The engine measures a string itself, and asks a table's __len where Lua 5.1 does not.
  self:hand_back_if(
    dialect.has_integers and ('type(%s) == "string"'):format(object)
      or ('type(%s) ~= "table" or getmetatable(%s) ~= nil'):format(object, object)
  )
  return self:read("#" .. object)
end

-- Writes the statements that a part needs. Returns source for its value that calls nothing of the
-- user's, and whether that is a number.
function Evaluation:source(part)
  local kind = part.type
  if kind == "constant" then
    return literal(part), type(part.value) == "number"
  elseif kind == "actor" then
    return "actor"
  elseif kind == "key" then
    local value = self:hold(("bb[%s]"):format(Writer.quote(part.name)))
    return self.logs_keys and self:note_read(value) or value
  elseif kind == "operator" or kind == "builtin" then
    return self[kind](self, part)
  end
  local values = self:operands(part)
  if kind == "length" then
    return self:length(values[1])
  elseif kind == "function" then
    local callee = self.writer:callee(self.step.functions[part.name])
    return self:read(("%s(%s)"):format(callee, table.concat(values, ", ")))
  end
  local object, key = values[1], part.name and Writer.quote(part.name) or values[2]
  local member = ("%s[%s]"):format(object, key)
  if kind == "method" then
    return self:read(("(%s or nil)(%s)"):format(member, table.concat(values, ", ")))
  end
  return self:read(member)
end

-- The same, as a local or a literal.
function Evaluation:value(part)
  local source, is_number = self:source(part)
  if part.type ~= "constant" and not source:find("^%w+$") then
    return self:hold(source, is_number)
  end
  self.numbers[source] = self.numbers[source] or is_number
  return source
end

-- As a Priority, which is NaN for nil or false.
function Evaluation:score(root)
  local value = self:value(root)
  if self.numbers[value] then
    self:hand_back_if(("%s ~= %s"):format(value, value))
    return value
  end
  self:hand_back_if(("%s and (%s)"):format(value, dialect.is_no_score(value)))
  return value .. " or 0 / 0"
end

local function has_short_circuit(part)
  for _, operand in ipairs(part) do
    if has_short_circuit(operand) then
      return true
    end
  end
  return part.type == "operator" and (part.name == "and" or part.name == "or")
end

---Writes the statements for a step whose expression has no obstacle, and returns source that is
---truthy if the test holds; or for the score.
---@param writer tickwood.Writer
---@param step tickwood.Step
---@param place tickwood.CodePlace
---@return string
function expression.write(writer, step, place)
  local syntax = assert(expressions.parse(step.source))
  local reads = survey(syntax.root, step)
  local logs = reads > 1 or has_short_circuit(syntax.root)
  ---@type tickwood.Evaluation
  local evaluation = {
    writer = writer,
    step = step,
    place = place,
    logs = logs,
    logs_keys = reads > 0,
    made = 0,
    written = 0,
    sites = 0,
    numbers = {},
  }
  setmetatable(evaluation, Evaluation)
  if syntax.keys[1] then
    writer.uses.boards = true
    writer:line("local bb = %s", place.board)
    evaluation:hand_back_if("not bb")
  end
  local holds = step.type == "score" and evaluation:score(syntax.root)
    or evaluation:source(syntax.root)
  if logs then
    writer.uses.reads = math.max(writer.uses.reads or 0, evaluation.written)
    writer:line(evaluation.sites > 1 and "reads[1] = 0 reads[2] = 1" or "reads[1] = 0")
  end
  return holds
end

return expression
