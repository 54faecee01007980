-- The parameters of named trees: "$pause" in a tree stands for what its user passed as `pause`.
local limits = require("tickwood.files.limits")
local values = require("tickwood.files.values")

local params = {}

---The values for one use of a tree: its defaults, overridden by `args`.
---@param load tickwood.Load
---@param place tickwood.Place
---@param declared table? a null default makes a parameter required
---@param args any
---@return table? bound nil if the tree has no parameters
function params.bind(load, place, declared, args)
  if args ~= nil and not values.is_object(args) then
    load.problems:add(place, "args must give values by name, got %s", values.show(args))
  end
  args, declared = values.object(args), declared or {}
  for _, name in ipairs(values.keys(args)) do
    if declared[name] == nil then
      load.problems:add(
        place,
        'the tree has no parameter "%s"%s',
        name,
        load.problems:hint(name, declared)
      )
    end
  end
  local bound = {}
  for _, name in ipairs(values.keys(declared)) do
    bound[name] = args[name]
    if args[name] == nil then
      bound[name] = declared[name]
      if values.is_null(declared[name]) then
        load.problems:add(place, 'the tree needs a value for "%s"; give it in args', name)
      end
    end
  end
  return next(bound) and bound or nil
end

-- These decide the tree's size, which is counted before any value is known.
local STRUCTURE = values.set("type tree children child states")

-- What copying one value counts for, beside the length of a string.
local VALUE_COST = 8

---Returns a function that copies a node's entry with its parameters filled in. All its calls share
---one allowance, since a value that is passed down twice at each level doubles as trees can.
---@param load tickwood.Load
---@return fun(spec: any, bound: table, place: tickwood.Place): any
function params.filler(load)
  local allowance = limits.BYTES
  ---@type tickwood.Place
  local place

  local function spend(bytes, depth)
    allowance = allowance - bytes
    if allowance < 0 then
      load.problems:fatal(
        place,
        "with its parameters filled in, the tree is past the limit of 64 MiB"
      )
    elseif depth > limits.DEPTH then
      load.problems:fatal(place, "a value is nested deeper than the limit of 256 levels")
    end
  end

  -- A table is passed on as it is, but counts for the copy that its last user will make.
  local weights = {}
  local function weigh(value, depth)
    if not values.is_data(value) then
      return VALUE_COST + (type(value) == "string" and #value or 0)
    elseif not weights[value] then
      spend(0, depth)
      local weight = VALUE_COST
      for _, item in pairs(value) do
        weight = weight + weigh(item, depth + 1)
      end
      weights[value] = weight
    end
    return weights[value]
  end

  local function fill_text(text, bound)
    return (
      text:gsub("%$([%a_][%w_]*)", function(name)
        local value = bound[name]
        if value == nil then
          return nil
        elseif type(value) == "table" or type(value) == "function" then
          load.problems:add(
            place,
            '"%s" is %s, so it cannot be part of a text',
            name,
            values.show(value)
          )
        end
        value = type(value) == "number" and values.numeral(value) or tostring(value)
        spend(#value, 0)
        return value
      end)
    )
  end

  local function fill(value, bound, depth, is_structure)
    spend(VALUE_COST + (type(value) == "string" and #value or 0), depth)
    if type(value) == "string" then
      local name = value:match("^%$([%a_][%w_]*)$")
      if name and bound[name] ~= nil then
        spend(weigh(bound[name], depth), 0)
        return bound[name]
      end
      return fill_text(value, bound)
    elseif not values.is_data(value) then
      return value
    end
    local copy = {}
    for key, item in pairs(value) do
      if is_structure and (STRUCTURE[key] or type(key) == "number") then
        copy[key] = item
      else
        copy[key] = fill(item, bound, depth + 1)
      end
    end
    return setmetatable(copy, getmetatable(value))
  end

  return function(spec, bound, at)
    place = at
    return fill(spec, bound, 0, true)
  end
end

return params
