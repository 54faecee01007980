-- Checks what users pass in. Each error says what would be right.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local expressions = require("tickwood.tree.expressions")
local kinds = require("tickwood.tree.kinds")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local arguments = {}

local LONGEST_QUOTE = 60
local LARGEST_EXACT = 2 ^ 53

---A short account of any value, which runs none of its metamethods.
---@param value any
---@return string
function arguments.show(value)
  local value_type = core.type(value) or type(value)
  if value_type == "string" then
    local text = #value > LONGEST_QUOTE and value:sub(1, LONGEST_QUOTE) .. "..." or value
    return (("%q"):format(text):gsub("\\\n", "\\n"))
  elseif value_type == "number" or value_type == "boolean" or value_type == "nil" then
    return value ~= value and "NaN" or tostring(value)
  elseif description.is_node(value) then
    return "the node " .. description.title(value)
  elseif value_type == "table" and rawget(value, "Create") and rawget(value, "kind") then
    return ("the constructor %s, which has not been called"):format(tostring(value.kind))
  elseif value_type == "table" and type(rawget(value, 1)) == "number" and not rawget(value, 3) then
    local second = rawget(value, 2)
    if type(second) == "number" then
      return ("{%s, %s}"):format(arguments.show(value[1]), arguments.show(second))
    end
  end
  return (value_type == "agent" and "an " or "a ") .. value_type
end

---Whether a value is a table and not a node.
---@param value any
---@return boolean
function arguments.is_table(value)
  return type(value) == "table" and not description.is_node(value)
end

-- A check returns whether the value fits, and what to store if that is not the value itself.
---@type table<string, {wanted: string, fits: fun(value: any, place: string): boolean, any}>
local types = {}

local function declare(name, wanted, fits)
  types[name] = { wanted = wanted, fits = fits }
end

local function declare_plain(name, wanted)
  declare(name, wanted, function(value)
    return type(value) == name
  end)
end

---The words that each type of a few fixed words allows.
---@type table<string, string[]>
arguments.choices = {}

local function declare_choice(name, ...)
  local allowed = {}
  arguments.choices[name] = { ... }
  for _, choice in ipairs({ ... }) do
    allowed[choice] = true
  end
  local wanted = ('"' .. table.concat({ ... }, '", "') .. '"'):gsub(', ("%a+")$', " or %1")
  declare(name, wanted, function(value)
    return allowed[value] == true
  end)
end

-- The engine takes names as C strings.
local function is_text(value)
  return type(value) == "string" and not value:find("\0", 1, true)
end

local function is_expression(value, place)
  if not is_text(value) then
    return false
  end
  local check = expressions.may_call(value) and expressions.check or core.check_expression
  local ok, message = check(value)
  if not ok then
    blame.raise("%s: %s", place, message)
  end
  return true
end

local function is_computed(value, place)
  return type(value) == "function" or is_expression(value, place)
end

local function is_between(value, low, high)
  return type(value) == "number" and value >= low and value <= high
end

local function is_whole(value, low)
  return is_between(value, low, LARGEST_EXACT) and value % 1 == 0
end

local function is_finite(value)
  return is_between(value, 0, math.huge) and value < math.huge
end

local function is_range(value)
  if not arguments.is_table(value) then
    return false
  end
  for key in pairs(value) do
    if not (rawequal(key, 1) or rawequal(key, 2)) then
      return false
    end
  end
  return is_finite(value[1]) and is_finite(value[2]) and value[1] <= value[2]
end

local function has_string_keys(value, place)
  if not arguments.is_table(value) then
    return false
  end
  for key in pairs(value) do
    if type(key) ~= "string" then
      blame.raise("%s: a blackboard's keys must be strings, got %s", place, arguments.show(key))
    end
  end
  return true
end

local OR_COMPUTED = ", an expression or a function"

declare_plain("boolean", "true or false")
declare_plain("function", "a function")
declare_choice("after", "success", "any")
declare_choice("unmapped", "private", "inherit", "share")
declare_choice("arity", "none", "one", "any")
declare_choice("format", "text", "dot", "mermaid")
declare("color", 'true, false or "auto"', function(value)
  return type(value) == "boolean" or rawequal(value, "auto")
end)
declare("any", "any value", function()
  return true
end)
declare("table", "a table", arguments.is_table)
declare("text", "a string with no zero byte", is_text)
declare("callback", "a function", description.is_callback)
declare("expression", 'an expression in a string, such as "hp < 25"', is_expression)
declare("list", 'an expression, such as "actor.seen", or a function', is_computed)
declare("score", 'an expression, such as "-item.hp", or a function', is_computed)
declare("duration", "a finite number of seconds, 0 or more", is_finite)
declare("values", "a table of initial values", has_string_keys)
declare("node", "a node or a function", function(value)
  if description.is_callback(value) then
    return true, description.wrap("Action", value)
  end
  return description.is_node(value)
end)
declare("which", "an expression or a function", is_computed)
declare("trees", "a table of nodes by name", function(value, place)
  if not arguments.is_table(value) then
    return false
  end
  for name, tree in pairs(value) do
    if not is_text(name) then
      local form = "%s: give each of its trees under a name, as in {sit = node}, not under %s"
      blame.raise(form, place, arguments.show(name))
    elseif not description.is_node(tree) then
      local remedy = type(tree) == "function" and "; wrap it in bt.Action" or ""
      local form = "%s: its tree %s must be a node, got %s%s"
      blame.raise(form, place, arguments.show(name), arguments.show(tree), remedy)
    end
  end
  return true
end)
declare("action", "a function, or a table of start, tick, stop and resume", function(value)
  return description.is_callback(value) or arguments.is_table(value)
end)
declare("seconds", "a number from 0 up, {min, max}" .. OR_COMPUTED, function(value, place)
  if is_range(value) then
    return true, { value[1], value[2] }
  end
  return is_between(value, 0, math.huge) or is_computed(value, place)
end)
declare("count", "a whole number from 0 up" .. OR_COMPUTED, function(value, place)
  return is_whole(value, 0) or is_computed(value, place)
end)
declare("threshold", 'a whole number from 1 up, "all"' .. OR_COMPUTED, function(value, place)
  return rawequal(value, "all") or is_whole(value, 1) or is_computed(value, place)
end)
declare("chance", "a number from 0 to 1" .. OR_COMPUTED, function(value, place)
  return is_between(value, 0, 1) or is_computed(value, place)
end)
declare("weight", "a finite number from 0 up" .. OR_COMPUTED, function(value, place)
  return is_finite(value) or is_computed(value, place)
end)
declare("priority", "a number" .. OR_COMPUTED, function(value, place)
  return is_between(value, -math.huge, math.huge) or is_computed(value, place)
end)
declare("seed", "a whole number", function(value)
  return is_between(value, -2 ^ 63, 2 ^ 63) and value % 1 == 0
end)
declare("integer", "a whole number from 0 up", function(value)
  return is_whole(value, 0)
end)
declare("board", "a Blackboard, made by bt.Blackboard", function(value)
  return core.type(value) == "blackboard"
end)
declare("board_or_values", "a table of initial values, or a Blackboard", function(value, place)
  return core.type(value) == "blackboard" or has_string_keys(value, place)
end)

declare(
  "test",
  "a function, an expression, or a Condition, Check or Received node",
  function(value, place)
    if core.type(value) == "native" then
      return true, description.wrap("Condition", value)
    elseif not description.is_node(value) then
      return is_computed(value, place)
    elseif kinds.tests[value.kind] and value.modifiers[1] then
      blame.raise(
        "%s: a node used as a test cannot carry :%s; put that on the node being guarded",
        place,
        value.modifiers[1].kind
      )
    end
    -- The compiler reads a test's own fields, and not its model's.
    return kinds.tests[value.kind] == true, value.model and description.copy(value)
  end
)

declare("mapping", 'a table of keys, such as {inner = "outer"}', function(value)
  if not arguments.is_table(value) then
    return false
  end
  local copy = {}
  for inner, outer in pairs(value) do
    if not (is_text(inner) and is_text(outer)) then
      return false
    end
    copy[inner] = outer
  end
  return true, copy
end)

---Returns the value to store, or raises.
---@param place string what was called, such as `Selector "guard"`
---@param name string the argument's name
---@param value_type string
---@param value any
---@return any
function arguments.check(place, name, value_type, value)
  local fits, stored = types[value_type].fits(value, place)
  if not fits then
    local wanted = types[value_type].wanted
    blame.raise("%s: %s must be %s, got %s", place, name, wanted, arguments.show(value))
  end
  return stored or value
end

---Checks a table of options and returns a copy of the named ones.
---@param place string
---@param options any nil stands for no options
---@param allowed table<string, string|tickwood.Parameter> each option's type
---@param has_list? boolean whether the caller reads the list part
---@return table<string, any>
function arguments.options(place, options, allowed, has_list)
  local checked = {}
  if type(options) == "nil" then
    return checked
  elseif not arguments.is_table(options) then
    blame.raise("%s: options must be a table, got %s", place, arguments.show(options))
  end
  for key, value in pairs(options) do
    local rule = allowed[key]
    if rule then
      local value_type = type(rule) == "string" and rule or rule.type
      checked[key] = arguments.check(place, key, value_type, value)
    elseif not (has_list and is_whole(key, 1)) then
      local names = suggest.names(allowed)
      blame.raise(
        "%s: unknown option %s (%s)%s",
        place,
        arguments.show(key),
        names[1] and "the options are " .. table.concat(names, ", ") or "it takes none",
        suggest.hint(key, names)
      )
    end
  end
  return checked
end

---Refuses arguments past the last that a call takes. Trailing nils are harmless.
---@param place string
---@param usage string how the call should look
---@param ... any
function arguments.no_more(place, usage, ...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) ~= "nil" then
      local remedy = description.is_node(value) and ", and children go in :Add" or ""
      blame.raise("%s: did not expect %s; write %s%s", place, arguments.show(value), usage, remedy)
    end
  end
end

return arguments
