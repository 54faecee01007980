-- behavior3editor's `input` and `output`: lists of blackboard keys, in which "" is unused.
local values = require("tickwood.files.values")

local variables = {}

---The values of the keys from number `index` on.
---@param bb tickwood.Blackboard
---@param keys string[]
---@param index integer
---@return any ...
function variables.read(bb, keys, index)
  local key = keys[index]
  if key == "" then
    return nil, variables.read(bb, keys, index + 1)
  elseif key then
    return bb:Get(key), variables.read(bb, keys, index + 1)
  end
end

---@param bb tickwood.Blackboard
---@param key string?
---@param value any
function variables.set(bb, key, value)
  if key and key ~= "" then
    bb:Set(key, value)
  end
end

---Returns `status`. A node that has ended writes all its outputs, also those that it has no value for.
---@param bb tickwood.Blackboard
---@param keys string[]
---@param status any
---@param ... any
---@return any status
function variables.finish(bb, keys, status, ...)
  for index = 1, status == "running" and 0 or #keys do
    variables.set(bb, keys[index], (select(index, ...)))
  end
  return status
end

---Makes a leaf that calls `fn(actor, bb, dt, args, inputs...)`, which returns a status and outputs.
---@param fn function
---@param args table
---@param input string[]
---@param output string[]
---@return tickwood.LeafFn
function variables.wrap(fn, args, input, output)
  return function(actor, bb, dt)
    return variables.finish(bb, output, fn(actor, bb, dt, args, variables.read(bb, input, 1)))
  end
end

-- behavior3lua's other nodes fall back on the argument when the input is unset. These do not, nor
-- does any of behavior3-ts's.
local INPUT_ONLY = values.set("Let GetField SetField")

---Reads a setting that is input number `index` if the node has that, and else its argument `name`.
---@param use tickwood.ForeignUse
---@param index integer
---@param name string
---@return fun(bb: tickwood.Blackboard): any read
---@return boolean is_constant
function variables.either(use, index, name)
  local key, constant = use.input[index], use.args[name]
  local is_constant = key == nil or key == ""
  if not is_constant and (use.family == "b3ts" or INPUT_ONLY[use.name]) then
    constant = nil
  end
  return function(bb)
    if not is_constant and bb:Has(key) then
      return bb:Get(key)
    end
    return constant
  end,
    is_constant
end

---The same for a number. An argument is checked now, and an input when it is read.
---@param use tickwood.ForeignUse
---@param index integer
---@param name string
---@param default? number without one, the setting is required
---@return fun(bb: tickwood.Blackboard): number read
---@return number? constant the value, if it is known already
function variables.number(use, index, name, default)
  local either, is_constant = variables.either(use, index, name)
  local setting, what = use.setting, use.name .. "'s " .. name
  local function read(bb)
    local value = either(bb)
    if value == nil or value == "" then
      value = default or setting.lenient and 1 or nil
    end
    return value == math.huge and value
      or values.number(value)
      or error(("%s must be a number, got %s"):format(what, values.show(value)), 0)
  end
  if not is_constant then
    return read
  end
  local fits, constant = pcall(read)
  constant = fits and constant or use:excuse(tostring(constant), default == 0 and 0 or 1)
  return function()
    return constant
  end, constant
end

return variables
