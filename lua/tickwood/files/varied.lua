-- The settings in which a stamped node may differ from its model. Whatever is unusual or wrong is
-- declined here, and left to the builder, which words the problem.
local arguments = require("tickwood.base.arguments")
local expressions = require("tickwood.tree.expressions")
local foreign = require("tickwood.files.foreign")
local kinds = require("tickwood.tree.kinds")
local leaves = require("tickwood.files.leaves")
local ports = require("tickwood.files.btcpp.ports")
local values = require("tickwood.files.values")

local varied = {}

local getmetatable, next, pcall, setmetatable, type = getmetatable, next, pcall, setmetatable, type

local NONE = {}
-- A longer script or expression is not worth compiling twice, to find a model.
local LONGEST_TRIED = 1000
local SCALARS = values.set("string number boolean")

---Gives the fields that an entry's node has of its own, in a table with room for its name and place;
---and whether an equal entry may share them. It gives nil to decline.
---@alias tickwood.Vary fun(entry: table): table?, boolean?

---The fields of an entry that hold such settings.
---@type table<string, boolean>
varied.fields = { args = true, ports = true }

-- The compiler reads these fields from a stamped node itself, and `tick`.
local OWN = values.set("operand key value")

-- The kinds whose parameters are all of those.
local OPEN = {}
for _, kind in ipairs(kinds.list) do
  local is_open = kind.parameters[1] ~= nil
  for _, parameter in ipairs(kind.parameters) do
    is_open = is_open and OWN[parameter.field]
  end
  OPEN[kind.name] = is_open and kind.parameters or nil
  for _, parameter in ipairs(OPEN[kind.name] or NONE) do
    varied.fields[parameter.file_field] = true
  end
end

local function like_kind(parameters)
  return function(entry)
    local node = { operand = nil, name = nil }
    for index = 1, #parameters do
      local parameter = parameters[index]
      local value = entry[parameter.file_field]
      local value_type = type(value)
      if value_type ~= "nil" then
        if
          not SCALARS[value_type]
          or value_type == "string" and expressions.may_call(value)
          or not pcall(arguments.check, "", "", parameter.type, value)
        then
          return nil
        end
        node[parameter.field] = value
      end
    end
    return node, true
  end
end

local function like_leaf(load, fn, model, first)
  local field, is_wrapped = first.ports and "ports" or "args", model.tick ~= fn
  local is_sound = load.is_imported
  return function(entry)
    local given = entry[field]
    if
      not is_sound
      and given ~= nil
      and (type(given) ~= "table" or field == "ports" and not values.is_object(given))
    then
      return nil
    end
    if load.has_unread then
      values.whole(given)
    end
    if not is_wrapped then
      return { given = given, name = nil }, true
    elseif field == "ports" then
      return { tick = ports.wrap(fn, given), given = given, name = nil }, true
    end
    local is_made, tick, is_private = pcall(leaves.with_arguments, fn, entry)
    return is_made and { tick = tick, given = given, name = nil } or nil, not is_private
  end
end

local function like_foreign(load, model, first)
  local types, family, name = foreign.family(first.type)
  local definition = types and types[name] --[[@as tickwood.ForeignType?]]
  if not (definition and definition.vary) or rawget(load.leaves, name) ~= nil then
    return nil
  end
  local vary, known = assert(definition.vary), definition.properties or definition.ports or NONE
  local is_function, is_remembered = model.tick ~= nil, model.origin ~= nil
  -- A reader gives only objects, and the nodes of other runtimes never change theirs.
  local is_sound = load.is_imported
  local common = { name = name, family = family, setting = load.setting }
  common.input, common.output = first.input or NONE, first.output or NONE
  local Use = { __index = setmetatable(common, foreign.Use) }
  return function(entry)
    local given = entry.args
    if not is_sound and (type(given) ~= "table" or getmetatable(given)) then
      return nil
    end
    for key, value in next, given do
      if not (known[key] and SCALARS[type(value)]) then
        return nil
      end
    end
    local use = setmetatable({ args = is_sound and given or values.copy(given) }, Use)
    local is_made, setting = pcall(vary, use)
    if not (is_made and setting) or is_function ~= (type(setting) == "function") then
      return nil
    elseif is_function then
      return { tick = setting, given = given, name = nil }, true
    elseif is_remembered then
      return { operand = setting, given = given, name = nil }, true
    end
    return { operand = setting, name = nil }, true
  end
end

local function has_long_text(settings)
  for _, value in next, settings do
    if type(value) == "string" and #value > LONGEST_TRIED then
      return true
    end
  end
  return false
end

---How to make the nodes of entries that have the same fields as this one.
---@param load tickwood.Load
---@param entry table
---@param node tickwood.Node what the builder made of it
---@return tickwood.Vary|false|nil vary false if there is no quick way; nil if this node is no model
function varied.like(load, entry, node)
  if entry.leaf then
    local fn = load.leaves[entry.leaf]
    local is_simple = type(fn) == "function" and leaves.BARE[entry.type or "Action"]
    return is_simple and not (entry.args and entry.ports) and like_leaf(load, fn, node, entry)
      or false
  end
  local vary = OPEN[entry.type] and like_kind(OPEN[entry.type]) or like_foreign(load, node, entry)
  if not vary then
    return false
  end
  -- A node is of the usual form if its own entry would not be declined.
  return not has_long_text(entry.args or entry) and vary(entry) and vary or nil
end

return varied
