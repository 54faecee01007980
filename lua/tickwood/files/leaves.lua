-- Binds the names in a file to the game's functions, nodes and Templates.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local calls = require("tickwood.files.calls")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local ports = require("tickwood.files.btcpp.ports")
local values = require("tickwood.files.values")
local variables = require("tickwood.files.editor.variables")
blame.exempt()

local leaves = {}

local unpack = table.unpack or unpack

---The name that each function was last loaded by, for Dump.
---@type table<any, string>
leaves.names = setmetatable({}, { __mode = "k" })

---What a Template is told about a use, beside its arguments and children.
---@class tickwood.Use
---@field leaf string the name that the Template is bound to
---@field name? string
---@field title? string
---@field input string[] behavior3editor's variables
---@field output string[]

---@class tickwood.Template
---@field build fun(args: table, children: tickwood.Node[], use: tickwood.Use): tickwood.Child
local Template = { __name = "tickwood.Template" }

---Marks a function as one that builds a node for each use of a name in a file.
---@param build fun(args: table, children: tickwood.Node[], use: tickwood.Use): tickwood.Child
---@return tickwood.Template
function leaves.Template(build, ...)
  arguments.check("Template", "the argument", "function", build)
  arguments.no_more("Template", "bt.Template(function(args, children) ... end)", ...)
  return setmetatable({ build = build }, Template)
end

---Looks a name up, and notes it if it is unknown.
local function find(load, place, name)
  local bound = load.leaves[name]
  if bound == nil then
    local unknown = load.unknown[name]
    if not unknown then
      unknown = { name = name, place = place }
      load.unknown[#load.unknown + 1], load.unknown[name] = unknown, unknown
    end
  elseif description.is_callback(bound) then
    leaves.names[bound] = name
  end
  return bound
end

---Reports the unknown names or, with `stub`, returns them.
---@param load tickwood.Load
---@return string[] stubs
function leaves.settle(load)
  if load.options.stub then
    return values.keys(load.unknown)
  end
  local bound = values.keys(load.leaves)
  for _, unknown in ipairs(load.unknown) do
    local name = unknown.name
    local hint = load.problems:hint(name, bound)
    hint = hint ~= "" and hint or load.problems:hint(name, load.builtins or {})
    if load.trees[name] then
      hint = ('; for the tree of that name, write {"tree": "%s"}'):format(name)
    elseif hint == "" then
      hint = "; add it to the leaves, or load with stub = true"
    end
    load.problems:add(unknown.place, "unknown name %s%s", values.show(name), hint)
  end
  return {}
end

---The function that a name stands for as a test, a number, or a Service's or Catch's callback.
---@param load tickwood.Load
---@param place tickwood.Place
---@param name any
---@return any
function leaves.callback(load, place, name)
  if type(name) ~= "string" then
    return name
  end
  local bound = find(load, place, name)
  if bound == nil then
    -- As a test it holds, and as a number it is 1. Each is a closure of its own, to carry the name.
    bound = function()
      return name and 1
    end
    leaves.names[bound] = name
  end
  return bound
end

-- How many parameters each function declares, or false if it takes any number.
local declared = setmetatable({}, { __mode = "k" })

-- A function that could not see a fourth argument is called directly, at no cost.
local function takes_arguments(fn, spec)
  if declared[fn] == nil then
    local info = core.host.getinfo(fn, "u")
    declared[fn] = not info.isvararg and info.nparams or false
  end
  if not declared[fn] then
    return (spec.args or spec.ports or spec.input) ~= nil
  end
  return declared[fn] > 3
end

---The function for an entry. Also tells whether that holds a table of arguments, which the game's
---function may change.
---@param fn any
---@param spec table
---@return any callback
---@return boolean is_private
function leaves.with_arguments(fn, spec)
  if type(fn) ~= "function" or not (spec.output or takes_arguments(fn, spec)) then
    return fn, false
  elseif spec.ports then
    return ports.wrap(fn, spec.ports), false
  end
  local args = values.copy(spec.args) or {}
  if spec.input or spec.output then
    return variables.wrap(fn, args, spec.input or {}, spec.output or {}), true
  end
  return function(actor, bb, dt)
    return fn(actor, bb, dt, args)
  end, true
end

---The kinds that are nothing but a function, and need no constructor's checks.
leaves.BARE = values.set("Action Do Condition")

local function from_function(bound, spec)
  local kind = type(bound) == "table" and "Action" or spec.type or "Action"
  local fn, is_private = leaves.with_arguments(bound, spec)
  if type(fn) == "function" and leaves.BARE[kind] then
    -- The fields that are still to come are named so that the table has room for them.
    local node = { kind = kind, tick = fn, name = spec.leaf, origin = nil, where = nil }
    return setmetatable(node, description.metatable), is_private
  end
  return bt[kind](fn), is_private
end

local function from_template(load, template, spec, children)
  local use = { leaf = spec.leaf, name = spec.name, title = spec.title }
  use.input, use.output = values.copy(spec.input) or {}, values.copy(spec.output) or {}
  description.is_loading = false
  local args = values.copy(spec.ports or spec.args) or {}
  local node = calls.with_arguments(load, { args, use }, template.build, args, children, use)
  return description.copy(arguments.check("its Template", "the result", "node", node))
end

local function from_constructor(load, constructor, spec)
  local args = values.copy(spec.ports or spec.args)
  if args == nil or kinds.by_name[constructor.kind] and not values.is_list(args) then
    return constructor()
  elseif values.is_list(args) then
    return calls.with_arguments(load, args, constructor, unpack(args))
  end
  return calls.with_arguments(load, args, constructor, args)
end

---Makes the node for an entry with a `leaf`. It raises if the name is bound to something unfit.
---@param load tickwood.Load
---@param place tickwood.Place
---@param spec table
---@param children tickwood.Node[]
---@return tickwood.Node
---@return boolean is_fresh whether another use must be built anew
---@return boolean? is_private whether it holds data that another entry must not share
function leaves.node(load, place, spec, children)
  local bound = find(load, place, spec.leaf)
  ---@type tickwood.Node
  local node
  local is_private = false
  if getmetatable(bound) == Template then
    return from_template(load, bound, spec, children), true
  elseif bound == nil then
    node = children[1] and bt.Sequencer() or bt.Succeed()
    node.stub = true
  elseif description.is_node(bound) then
    node = description.copy(bound)
  elseif type(bound) == "table" and rawget(bound, "Create") then
    node, is_private = from_constructor(load, bound, spec), (spec.ports or spec.args) ~= nil
  elseif not description.is_callback(bound) and type(bound) ~= "table" then
    local message = "%s must be bound to a function, a node or a Template, got %s"
    blame.raise(message, values.show(spec.leaf), values.show(bound))
  elseif children[1] then
    local message = "%s has children, so bind it to bt.Template(function(args, children) ... end)"
    blame.raise(message, values.show(spec.leaf))
  else
    node, is_private = from_function(bound, spec)
  end
  for _, child in ipairs(children) do
    node:Add(child)
  end
  return node, false, is_private
end

return leaves
