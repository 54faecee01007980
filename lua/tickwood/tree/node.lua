-- The methods of nodes.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local cycles = require("tickwood.tree.cycles")
local description = require("tickwood.tree.description")
local expressions = require("tickwood.tree.expressions")
local kinds = require("tickwood.tree.kinds")
local programs = require("tickwood.tree.programs")
local spawn = require("tickwood.run.spawn")
local suggest = require("tickwood.base.suggest")
blame.exempt()

---A description of behaviour. It holds no running state, and its fields are private.
---@class tickwood.Node: tickwood.Modifiers
---@overload fun(actor?: any, dt?: number): boolean, tickwood.Status
local Node = {}

---Returns the name for messages about a call of `method`.
local function place_of(self, method)
  if not description.is_node(self) then
    blame.raise("%s is a method; write node:%s(...), with a colon", method, method)
  end
  return description.title(self) .. ":" .. method
end

local function check_child(parent, place, name, value)
  local child = arguments.check(place, name, "node", value)
  if cycles.would_form(parent, child) then
    blame.raise(
      "%s: adding %s would make a cycle; to loop, use Repeater or LoopSequencer",
      place,
      description.title(child)
    )
  end
  return child
end

local function adopt(parent, child)
  parent.children[#parent.children + 1] = child
  programs.edited(parent)
end

---Appends `values[1]` to `values[count]` as children: all of them or, on an error, none.
---@param parent tickwood.Node
---@param place string
---@param values table
---@param count integer
local function add_list(parent, place, values, count)
  local takes = kinds.children(parent)
  if takes == "none" then
    blame.raise("%s: a leaf takes no children; put both in a Sequencer or a Selector", place)
  elseif takes == "states" then
    blame.raise("%s: a machine's children are states; use :State(name, node)", place)
  elseif takes == "one" and #parent.children + count > 1 then
    blame.raise("%s: a decorator takes exactly one child; put several in a Sequencer", place)
  end
  local children = {}
  for index = 1, count do
    local name = count > 1 and "child " .. index or "the child"
    children[index] = check_child(parent, place, name, values[index])
  end
  for _, child in ipairs(children) do
    adopt(parent, child)
  end
end

---Appends children, and returns this node. A function stands for `bt.Action(fn)`.
---@param ... tickwood.Child
---@return tickwood.Node
function Node:Add(...)
  add_list(self, place_of(self, "Add"), { ... }, math.max(1, select("#", ...)))
  return self
end

---Returns a copy with this name for drawings, errors and `agent:Status`.
---@param text string
---@return tickwood.Node
function Node:Name(text, ...)
  local place = place_of(self, "Name")
  arguments.no_more(place, ":Name(text)", ...)
  local copy = description.copy(self)
  copy.name = arguments.check(place, "the name", "text", text)
  return copy
end

local function modified(node, kind, usage, ...)
  local place, modifier = place_of(node, kind.name), { kind = kind.name }
  for index, parameter in ipairs(kind.parameters) do
    local value = select(index, ...)
    if type(value) ~= "nil" or not parameter.optional then
      modifier[parameter.field] = arguments.check(place, parameter.name, parameter.type, value)
      expressions.bind(modifier, value)
      modifier.is_test = modifier.is_test or parameter.type == "test" or nil
    end
  end
  arguments.no_more(place, usage, select(#kind.parameters + 1, ...))
  local copy = description.copy(node)
  copy.modifiers[#copy.modifiers + 1] = modifier
  return copy
end

for _, kind in ipairs(kinds.modifier_list) do
  local usage = ":" .. kinds.signature(kind)
  Node[kind.name] = function(self, ...)
    return (modified(self, kind, usage, ...))
  end
end

local KEY_TYPES = {}
for _, name in ipairs(kinds.key_types) do
  KEY_TYPES[name] = true
end

---Returns a copy that declares the blackboard's keys, so that any other is an error.
---@param keys table<string, "number"|"boolean"|"string"|"table"|"any">
---@return tickwood.Node
function Node:Keys(keys, ...)
  local place = place_of(self, "Keys")
  arguments.no_more(place, ":Keys(keys)", ...)
  local copy = description.copy(self)
  copy.keys = {}
  for key, key_type in pairs(self.keys or {}) do
    copy.keys[key] = key_type
  end
  for key, key_type in pairs(arguments.check(place, "keys", "table", keys)) do
    if type(key) ~= "string" then
      blame.raise('%s: give each key with its type, such as {hp = "number"}', place)
    elseif not KEY_TYPES[key_type] then
      local form = "%s: the type of %s must be one of %s, got %s%s"
      local types, hint = table.concat(kinds.key_types, ", "), suggest.hint(key_type, KEY_TYPES)
      blame.raise(form, place, arguments.show(key), types, arguments.show(key_type), hint)
    end
    copy.keys[arguments.check(place, "a key", "text", key)] = key_type
  end
  return copy
end

---Returns a new tree in which the nodes with these names or paths are swapped. A stand-in keeps
---the place's name and modifiers.
---@param stand_ins table<string, tickwood.Child|table<string, tickwood.Callback>>
---@return tickwood.Node
function Node:Replace(stand_ins, ...)
  local place = place_of(self, "Replace")
  arguments.no_more(place, ":Replace(stand_ins)", ...)
  arguments.check(place, "stand_ins", "table", stand_ins)
  return (require("tickwood.tree.replace")(place, self, stand_ins))
end

local function machine_place(self, method)
  local place = place_of(self, method)
  if self.kind ~= "StateMachine" then
    blame.raise("%s: only a StateMachine has states and transitions", place)
  end
  return place
end

local function check_state_name(place, argument, name)
  if arguments.check(place, argument, "text", name) == "*" then
    blame.raise(
      '%s: %s must be one state; "*" can only be the start of a transition',
      place,
      argument
    )
  end
  return name
end

---Adds a state to a StateMachine, and returns the machine. It starts in its first state.
---@param name string
---@param node tickwood.Child
---@param options? tickwood.StateOptions
---@return tickwood.Node
function Node:State(name, node, options, ...)
  local place = machine_place(self, "State")
  arguments.no_more(place, ":State(name, node, [options])", ...)
  check_state_name(place, "the name", name)
  if self.state_names[name] then
    blame.raise('%s: there is a state "%s" already; give this one another name', place, name)
  end
  local final = arguments.options(place, options, { final = "boolean" }).final
  adopt(self, check_child(self, place, ('the tree of "%s"'):format(name), node))
  self.states[#self.states + 1] = { name = name, final = final or false }
  self.state_names[name] = true
  return self
end

local function add_transition(machine, place, from, to, transition)
  transition.from = arguments.check(place, "from", "text", from)
  transition.to = check_state_name(place, "to", to)
  expressions.bind(transition, transition.test)
  machine.transitions[#machine.transitions + 1] = transition
  programs.edited(machine)
end

---Moves a StateMachine to `to` when the test holds. Returns the machine.
---@param from string a state, or "*" for any
---@param to string
---@param test tickwood.Test
---@return tickwood.Node
function Node:Transition(from, to, test, ...)
  local place = machine_place(self, "Transition")
  arguments.no_more(place, ":Transition(from, to, test)", ...)
  add_transition(self, place, from, to, { test = arguments.check(place, "test", "test", test) })
  return self
end

---Moves a StateMachine to `to` when the tree of `from` succeeds. Returns the machine.
---@param from string
---@param to string
---@return tickwood.Node
function Node:OnSuccess(from, to, ...)
  local place = machine_place(self, "OnSuccess")
  arguments.no_more(place, ":OnSuccess(from, to)", ...)
  add_transition(self, place, from, to, { on = "success" })
  return self
end

---Moves a StateMachine to `to` when the tree of `from` fails. Returns the machine.
---@param from string
---@param to string
---@return tickwood.Node
function Node:OnFailure(from, to, ...)
  local place = machine_place(self, "OnFailure")
  arguments.no_more(place, ":OnFailure(from, to)", ...)
  add_transition(self, place, from, to, { on = "failure" })
  return self
end

---Makes an agent that runs this tree as it now stands.
---@param actor? any given to every leaf
---@param options? tickwood.SpawnOptions
---@return tickwood.Agent
function Node:Spawn(actor, options, ...)
  if not description.is_node(self) then
    place_of(self, "Spawn")
  end
  arguments.no_more("Spawn", "node:Spawn([actor], [options])", ...)
  return (spawn.agent(self, actor, options))
end

---The agent that is ticked by calling this node.
---@return tickwood.Agent
function Node:Agent()
  place_of(self, "Agent")
  return (spawn.kept(self))
end

---Draws the tree as text, Graphviz DOT or Mermaid.
---@param options? tickwood.DrawOptions
---@return string
function Node:Draw(options)
  place_of(self, "Draw")
  return require("tickwood.inspect.draw").Draw(self, options)
end

local metatable = description.metatable
metatable.__index = setmetatable(Node --[[@as table]], { __index = description.defaults })
metatable.__name = "tickwood.Node"
metatable.__call = spawn.call

function metatable.__tostring(node)
  return require("tickwood.inspect.draw").text(node)
end

return { methods = Node, is_node = description.is_node, add_list = add_list }
