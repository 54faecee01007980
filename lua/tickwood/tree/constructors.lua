-- Makes the constructors: of the built-in kinds from their table, and of users' own nodes.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local expressions = require("tickwood.tree.expressions")
local kinds = require("tickwood.tree.kinds")
local add_list = require("tickwood.tree.node").add_list
require("tickwood.tree.subtrees")
blame.exempt()

local constructors = {}

local HOOKS = { start = "function", tick = "function", stop = "function", resume = "function" }

---Makes `build` callable as `bt.Kind(...)`, `bt.Kind.Create(...)` and `bt.Kind:Create(...)`.
---@param name string
---@param build fun(...: any): tickwood.Node
---@return tickwood.new.Custom
function constructors.callable(name, build)
  local self = { kind = name }
  function self.Create(...)
    if rawequal((...), self) then
      return (build(select(2, ...)))
    end
    return (build(...))
  end
  return setmetatable(self, {
    __call = self.Create,
    __tostring = function()
      return "constructor: bt." .. name
    end,
  })
end

local function do_nothing() end

-- A table that holds nothing but hooks gives them as plain functions, even if it has a metatable.
local function is_instance(value)
  local has_other_fields = next(value) == nil
  for field in next, value do
    has_other_fields = has_other_fields or not HOOKS[field]
  end
  return has_other_fields and getmetatable(value) ~= nil
end

local function set_methods(node, place, instance)
  for _, hook in ipairs({ "resume", "stop", "start", "tick" }) do
    local method = instance[hook]
    if method ~= nil then
      arguments.check(place, hook, "function", method)
      node.label = blame.label(method)
      node[hook] = function(actor, bb, third, state)
        return method(instance, actor, bb, third, state)
      end
    end
  end
  if not (node.start or node.tick or node.stop or node.resume) then
    blame.raise("%s: this object has no start, tick, stop or resume; give its class one", place)
  end
end

local function set_parameter(node, parameter, value)
  local place = description.title(node)
  value = arguments.check(place, parameter.name, parameter.type, value)
  if parameter.field ~= "tick" then
    node[parameter.field] = value
    expressions.bind(node, value)
    node.is_test = node.is_test or parameter.type == "test" or nil
  elseif description.is_callback(value) then
    description.set_callback(node, value)
  elseif is_instance(value) then
    set_methods(node, place, value)
  elseif next(value) == nil then
    -- Every hook is optional, but the engine takes an action without any for a mistake.
    node.stop = do_nothing
  else
    for hook, fn in pairs(arguments.options(place, value, HOOKS)) do
      node[hook] = fn
    end
  end
end

local function set_options(node, kind, options)
  local place = description.title(node)
  for name, value in pairs(arguments.options(place, options, kind.options, true)) do
    node[kind.options[name].field] = value
    expressions.bind(node, value)
  end
  -- Not `#options`, which may stop at a nil and so drop the children after it.
  local last = 0
  for key in pairs(options) do
    last = type(key) == "number" and math.max(last, key) or last
  end
  if last > 0 then
    add_list(node, place, options, last)
  end
end

-- Where the first parameter may be a string too, only a second of its sort makes the first a name.
local function begins_with_name(kind, ...)
  local first, second = ...
  first, second = type(first), type(second)
  if kind.parameters[1] and kinds.form(kind.parameters[1]) == "operand" then
    return second == "string" or second == "function"
  end
  return first == "string" or first == "nil" and select("#", ...) > 1
end

local function build(kind, usage, ...)
  local node, position, first = description.new(kind.name, 3), 1, ...
  if kind.children == "states" then
    node.states, node.state_names, node.transitions = {}, {}, {}
  elseif kind.name == "Scope" then
    node.mapping = {}
  end

  if kind.named and begins_with_name(kind, ...) then
    node.name, position = first and arguments.check(kind.name, "the name", "text", first), 2
  end
  for _, parameter in ipairs(kind.parameters) do
    local value = select(position, ...)
    -- As in Repeater({stop_on_failure = true}).
    local left_out = kind.options and parameter.type == "count" and arguments.is_table(value)
    if not left_out then
      if type(value) ~= "nil" or not parameter.optional then
        set_parameter(node, parameter, value)
      end
      position = position + 1
    end
  end
  local options = select(position, ...)
  if kind.options and arguments.is_table(options) then
    set_options(node, kind, options)
    position = position + 1
  end
  arguments.no_more(description.title(node), usage, select(position, ...))

  if kind.family == "leaf" and node.stop ~= do_nothing and not node.label then
    node.label = core.native_name(node.native) or blame.label(node.tick or node.start or node.stop)
  end
  return node
end

---The constructor of a built-in kind.
---@param name string
---@return tickwood.new.Custom
function constructors.of(name)
  local kind = kinds.by_name[name]
  local usage = "bt." .. kinds.signature(kind)
  return constructors.callable(name, function(...)
    return (build(kind, usage, ...))
  end)
end

---What a custom node's hooks are given.
---@class tickwood.Running
---@field state any belongs to this run
---@field memory any outlasts runs and halts, until `agent:Reset`
---@field args any[] what the constructor was given
---@field Tick fun(self: tickwood.Running, child: integer): tickwood.Status
---@field Halt fun(self: tickwood.Running, child: integer)
---@field Status fun(self: tickwood.Running, child: integer): tickwood.Status
---@field Count fun(self: tickwood.Running): integer
---@field Refused fun(self: tickwood.Running, child: integer): boolean
---@field Received fun(self: tickwood.Running, event: string): boolean, any

---@class tickwood.Definition
---@field children? "none"|"one"|"any" by default "any"
---@field check? fun(...: any): string? says what is wrong with the constructor's arguments
---@field start? fun(node: tickwood.Running, actor: any, bb: tickwood.Blackboard)
---@field tick fun(node: tickwood.Running, actor: any, bb: tickwood.Blackboard, dt: number): tickwood.Answer
---@field stop? fun(node: tickwood.Running, actor: any, bb: tickwood.Blackboard, outcome: tickwood.Outcome)
---@field resume? fun(node: tickwood.Running, actor: any, bb: tickwood.Blackboard)

local DEFINITION = { children = "arity", check = "function" }
for hook, hook_type in pairs(HOOKS) do
  DEFINITION[hook] = hook_type
end

---As `define`, for a definition that needs no checking.
---@param type_name string
---@param checked tickwood.Definition
---@param keep? fun(...: any): any[] gives the arguments to store, if not those that were passed
---@return tickwood.new.Custom
function constructors.custom(type_name, checked, keep)
  return constructors.callable(type_name, function(...)
    local problem = checked.check and checked.check(...)
    if problem then
      blame.raise("%s: %s", type_name, tostring(problem))
    end
    local node = description.new("Custom", 2)
    node.type, node.label, node.args = type_name, type_name, keep and keep(...) or { ... }
    node.arity = checked.children or "any"
    for hook in pairs(HOOKS) do
      node[hook] = checked[hook]
    end
    return node
  end)
end

---Makes the constructor of a leaf, decorator or composite of the user's own.
---@param type_name string tells this sort of node from others in drawings, reloads and saves
---@param definition tickwood.Definition
---@return tickwood.new.Custom
function constructors.define(type_name, definition, ...)
  arguments.check("Define", "the type's name", "text", type_name)
  local place = ('Define "%s"'):format(type_name)
  arguments.no_more(place, "bt.Define(type_name, definition)", ...)
  local checked = arguments.options(place, definition, DEFINITION)
  arguments.check(place, "tick", "function", checked.tick)
  return constructors.custom(type_name, checked)
end

return constructors
