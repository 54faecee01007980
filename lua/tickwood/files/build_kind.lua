-- Makes a node of one of Tickwood's own kinds from its entry, through the public constructors.
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local build_named = require("tickwood.files.build_named")
local control = require("tickwood.files.control")
local fields = require("tickwood.files.fields")
local foreign = require("tickwood.files.foreign")
local kinds = require("tickwood.tree.kinds")
local leaves = require("tickwood.files.leaves")
local programs = require("tickwood.tree.programs")
local values = require("tickwood.files.values")
blame.exempt()

local unpack = table.unpack or unpack

local function fill_machine(builder, place, spec, machine)
  local nodes = control.settle_all(builder:children(place, spec))
  for index, state in ipairs(builder:records(place, spec, "states", fields.state)) do
    local own = builder:filled({ name = state.name, final = state.final }, place)
    builder:try(place, machine.State, machine, own.name, nodes[index], { final = own.final })
  end
  for _, move in ipairs(builder:records(place, spec, "transitions", fields.transition)) do
    local method = move.on == "success" and "OnSuccess" or move.on == "failure" and "OnFailure"
    if move.on == nil and move.when ~= nil then
      builder:try(
        place,
        machine.Transition,
        machine,
        move.from,
        move.to,
        builder:operand(place, move.when)
      )
    elseif method and move.when == nil then
      builder:try(place, machine[method], machine, move.from, move.to)
    else
      builder.load.problems:add(
        place,
        'a transition needs either `when`, or `on`: "success" or "failure"'
      )
    end
  end
  local fault = programs.fault(machine)
  if fault then
    builder.load.problems:add(place, "StateMachine %s", fault)
  end
  return machine
end

local function argument(builder, place, spec, parameter)
  local value, form = spec[parameter.file_field], kinds.form(parameter)
  if form == "function" then
    return leaves.callback(builder.load, place, value)
  elseif parameter.type == "any" or parameter.type == "mapping" then
    return (builder:try(place, values.copy, value))
  elseif form == "nodes" and values.is_object(value) then
    local nodes = {}
    for _, name in ipairs(values.keys(value)) do
      nodes[name] = builder:held(place, value[name])
    end
    return nodes
  elseif form == "nodes" and values.given(value) ~= nil then
    local message = "%s must be an object of nodes by name, got %s"
    builder.load.problems:add(place, message, parameter.file_field, values.show(value))
    return nil
  elseif form == "operand" then
    return builder:operand(place, value)
  end
  return values.given(value)
end

local function construct(builder, place, spec, kind)
  local list, count = {}, #kind.parameters
  for index, parameter in ipairs(kind.parameters) do
    local field = parameter.file_field
    if not parameter.optional and values.given(spec[field]) == nil then
      builder.load.problems:add(place, '%s needs the field "%s"', kind.name, field)
      return nil
    end
    list[index] = argument(builder, place, spec, parameter)
  end
  if kind.options then
    count = count + 1
    list[count] = {}
    for name, option in pairs(kind.options) do
      list[count][name] = argument(builder, place, spec, option)
    end
  end
  return (builder:try(place, bt[kind.name], unpack(list, 1, count)))
end

---@param builder tickwood.Builder
---@param place tickwood.Place
---@param spec table
---@return tickwood.Node? node nil after a fault
return function(builder, place, spec)
  local kind = kinds.by_name[kinds.aliases[spec.type] or spec.type]
  local node
  if spec.type == "Method" then
    if not builder.load.options.methods then
      local message = "a Method calls into the game; if you trust this file, load it with %s"
      builder.load.problems:add(place, message, "methods = true")
    end
    return construct(builder, place, spec, kinds.in_lua.Method)
  elseif not kind then
    local resumes = values.given(spec.resume_after_halt)
    local options = resumes ~= nil and { resume_after_halt = resumes } or nil
    node = builder:try(place, bt.ForEach, spec.list, spec.item, options)
  elseif kind.is_function then
    return build_named.leaf(builder, place, spec, {})
  else
    node = construct(builder, place, spec, kind)
  end
  if kind and kind.children == "states" then
    return fill_machine(builder, place, spec, node)
  end
  local children = builder:children(place, spec)
  if not children[1] and (not kind or kind.family == "decorator") then
    builder.load.problems:add(place, '%s has no child; give it one as "child"', spec.type)
  elseif node and spec.type == "Scope" then
    node.may_skip = children[1].may_skip
    return builder:try(place, foreign.adopt, node, children)
  end
  return node and builder:try(place, foreign.adopt, node, control.settle_all(children))
end
