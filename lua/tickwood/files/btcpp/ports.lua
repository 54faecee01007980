-- BehaviorTree.CPP's ports: a literal, "{key}" on the blackboard, or "{@key}" on the agent's own.
local bt = require("tickwood")
local values = require("tickwood.files.values")

local ports = {}

local AT = ("@"):byte()

---The key that a port points to, or nil for a literal.
---@param port any
---@return string?
function ports.key(port)
  return type(port) == "string" and port:match("^%s*%$?{(.+)}%s*$") or nil
end

---Whether a port is "{=}", which points to the key of the port's own name.
---@param port string
---@return boolean
function ports.is_own_name(port)
  return port:find("{=}", 1, true) ~= nil and ports.key(port) == "="
end

---@param bb tickwood.Blackboard
---@param key string
---@return any
function ports.get(bb, key)
  if key:byte() == AT then
    return bt.Self().blackboard:Get(key:sub(2))
  end
  return bb:Get(key)
end

---@param bb tickwood.Blackboard
---@param key string
---@param value any
function ports.set(bb, key, value)
  if key:byte() == AT then
    bb, key = bt.Self().blackboard, key:sub(2)
  end
  bb:Set(key, value)
end

---Reads a port in a leaf that a Template made: the literal, or the value of its key.
---@param bb tickwood.Blackboard
---@param port any
---@return any
function ports.input(bb, port)
  local key = ports.key(port)
  if key then
    return ports.get(bb, key)
  end
  return port
end

---Writes a port in a leaf that a Template made. One that the file leaves out takes nothing.
---@param bb tickwood.Blackboard
---@param port string?
---@param value any
function ports.output(bb, port, value)
  if port ~= nil and port ~= "" then
    local message = "cannot write to a port that holds %s; give it a key in braces"
    ports.set(bb, ports.key(port) or error(message:format(values.show(port)), 0), value)
  end
end

---Makes a leaf that calls `fn` with a fourth argument, through which it reads and writes its ports.
---@param fn function
---@param given table<string, any>
---@return tickwood.LeafFn
function ports.wrap(fn, given)
  local board
  local view = setmetatable({}, {
    __index = function(_, name)
      return ports.input(board, given[name])
    end,
    __newindex = function(_, name, value)
      ports.output(board, given[name], value)
    end,
  })
  return function(actor, bb, dt)
    -- The leaf may tick another agent that runs this same leaf.
    local outer = board
    board = bb
    local status = fn(actor, bb, dt, view)
    board = outer
    return status
  end
end

local BOOLEANS = { [true] = true, [1] = true, [false] = false, [0] = false }
for word in ("true True TRUE 1"):gmatch("%S+") do
  BOOLEANS[word] = true
end
for word in ("false False FALSE 0"):gmatch("%S+") do
  BOOLEANS[word] = false
end

local STATUSES =
  { SUCCESS = "success", FAILURE = "failure", RUNNING = "running", SKIPPED = "skipped" }

---Each gives a port's value as its type, or nil if it is not one.
---@type table<string, fun(value: any): any>
ports.convert = {}

-- A script's comparisons give booleans here, and the numbers 1 and 0 in BehaviorTree.CPP.
local function counted(value)
  return type(value) == "boolean" and (value and 1 or 0) or value
end

function ports.convert.number(value)
  return values.number(counted(value))
end

function ports.convert.integer(value)
  local number = ports.convert.number(value)
  return number and number % 1 == 0 and math.floor(number) or nil
end

function ports.convert.duration(value)
  local number = ports.convert.number(value)
  return number and number >= 0 and number or nil
end

function ports.convert.boolean(value)
  return BOOLEANS[value]
end

function ports.convert.status(value)
  return type(value) == "string" and STATUSES[value:upper()] or nil
end

function ports.convert.string(value)
  value = counted(value)
  return (type(value) == "string" or type(value) == "number") and tostring(value) or nil
end

local WANTED = {
  number = "a number",
  integer = "a whole number",
  duration = "milliseconds, from 0 up",
  boolean = "true or false",
  status = "SUCCESS, FAILURE, RUNNING or SKIPPED",
  string = "a text",
}
local WHEN_STUBBED =
  { number = 0, integer = 1, duration = 0, boolean = false, status = "success", string = "" }

---Converts a value, or raises.
---@param value any
---@param value_type string
---@param what string
---@return any
function ports.as(value, value_type, what)
  local converted = ports.convert[value_type](value)
  if converted == nil then
    error(("%s must be %s, got %s"):format(what, WANTED[value_type], values.show(value)), 0)
  end
  return converted
end

---An entry keeps its type, so a text that is stored over a number or a boolean is read as one.
---@param old any
---@param value any
---@param key string
---@param enums? table<string, any> the names that the text may be
---@return any
function ports.like(old, value, key, enums)
  if type(value) ~= "string" or type(old) ~= "number" and type(old) ~= "boolean" then
    return value
  elseif type(old) == "boolean" and BOOLEANS[value] ~= nil then
    return BOOLEANS[value]
  end
  local number = enums and enums[value] or counted(BOOLEANS[value]) or value
  return ports.as(number, "number", ('the value for "%s"'):format(key))
end

---Reads a port of a built-in node. A literal is checked now, and a key when it is read.
---@param use tickwood.ForeignUse
---@param name string
---@param value_type string
---@param default? any without one, the port is required
---@return fun(bb: tickwood.Blackboard): any read
---@return any constant the value, if it is known already
function ports.reader(use, name, value_type, default)
  local port, setting = use.args[name], use.setting
  local key, constant = ports.key(port), default
  if key then
    local what = ('the key "%s", for the port %s,'):format(key, name)
    return function(bb)
      local value = ports.get(bb, key)
      if value == nil and setting.lenient then
        return WHEN_STUBBED[value_type]
      end
      return ports.as(value, value_type, what)
    end
  elseif port ~= nil and (port ~= "" or value_type == "string") then
    local fits
    fits, constant = pcall(ports.as, port, value_type, "the port " .. name)
    if not fits then
      constant = use:excuse(constant, WHEN_STUBBED[value_type])
    end
  elseif default == nil then
    error(("%s needs the port %s"):format(use.name, name), 0)
  end
  return function()
    return constant
  end, constant
end

return ports
