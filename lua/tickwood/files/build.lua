-- Makes nodes from entries in Tickwood's format. After a fault it goes on, to find the others.
local alike = require("tickwood.files.alike")
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local build_kind = require("tickwood.files.build_kind")
local build_named = require("tickwood.files.build_named")
local calls = require("tickwood.files.calls")
local control = require("tickwood.files.control")
local description = require("tickwood.tree.description")
local fields = require("tickwood.files.fields")
local foreign = require("tickwood.files.foreign")
local kinds = require("tickwood.tree.kinds")
local leaves = require("tickwood.files.leaves")
local limits = require("tickwood.files.limits")
local params = require("tickwood.files.params")
local problems = require("tickwood.files.problems")
local values = require("tickwood.files.values")
blame.exempt()

local getmetatable, rawget, type = getmetatable, rawget, type
local unpack = table.unpack or unpack

local NONE = {}

---@class tickwood.Builder
---@field load tickwood.Load
---@field fill function
---@field built table<any, tickwood.Node> by entry, outside trees with parameters
---@field sorts tickwood.Sorts
---@field ready table<table, tickwood.Node[]> the children of an entry, if they were made first
---@field unshared integer counts the nodes that hold data of their own, and so are no models
---@field fresh integer counts the nodes that may not be shared
---@field bound table? the values of the current tree's parameters
local Builder = {}
Builder.__index = Builder

---Calls `fn`, and turns its error into a problem.
function Builder:try(place, fn, ...)
  local was_loading = description.is_loading
  description.is_loading = true
  local ok, result, second, third = calls.try(self.load, fn, ...)
  description.is_loading = was_loading
  if ok then
    return result, second, third
  end
  self.load.problems:add(place, "%s", tostring(result))
  return nil
end

function Builder:filled(spec, place)
  return self.bound and self.fill(spec, self.bound, place) or spec
end

---The objects in a list field, after checking their own fields.
function Builder:records(place, spec, field, allowed)
  local list, records = spec[field] or NONE, {}
  if not values.is_list(list) then
    self.load.problems:add(place, "%s must be a list, got %s", field, values.show(list))
    return records
  end
  for _, record in ipairs(list) do
    if values.is_object(record) then
      fields.check_known(self.load, place, record, allowed)
      records[#records + 1] = record
    else
      self.load.problems:add(place, "%s must list objects, got %s", field, values.show(record))
    end
  end
  return records
end

---A test or a number as constructors take it: {"leaf": name} is a function, and a test may be a node.
function Builder:operand(place, value)
  if type(value) == "string" then
    return calls.admit(self.load, place, value)
  elseif not values.is_object(value) then
    return values.given(value)
  elseif value.leaf ~= nil and next(value, next(value)) == nil then
    return leaves.callback(self.load, place, value.leaf)
  elseif not (kinds.tests[value.type] or value.leaf ~= nil and value.type == nil) then
    self.load.problems:add(place, 'an object here must be {"leaf": name}, or a test node')
    return "true"
  end
  local test = { type = "Condition" }
  for field, item in pairs(value) do
    if
      fields.modifier[field]
      or field == "modifiers"
      or field == "keys"
      or field == "children"
      or field == "child"
    then
      self.load.problems:add(place, "a test cannot have %s; put that on the guarded node", field)
    elseif type(field) == "string" then
      test[field] = item
    end
  end
  local node = self:make(test, problems.step(self.load, place, test))
  if node and node.kind == "Succeed" then
    -- A stub must still be able to stand as a test.
    node.kind, node.operand = "Check", "true"
  end
  return node or "true"
end

---A node that stands as a setting, such as a clean-up.
function Builder:held(place, entry)
  return control.settle(self:node(entry, place))
end

function Builder:apply(place, node, modifier, entry)
  local parameters, given = modifier.parameters, {}
  for index, parameter in ipairs(parameters) do
    local value = entry[parameter.file_field]
    given[index] = kinds.form(parameter) == "node" and self:held(place, value)
      or self:operand(place, value)
  end
  local value = entry[modifier.file_field]
  if not parameters[1] and value ~= true then
    if value ~= false then
      local message = "%s must be true or false, got %s"
      self.load.problems:add(place, message, modifier.file_field, values.show(value))
    end
    return node
  end
  return self:try(place, node[modifier.name], node, unpack(given, 1, #parameters)) or node
end

function Builder:modify(place, node, entry)
  for _, modifier in ipairs(kinds.modifier_list) do
    local field, second = modifier.file_field, modifier.parameters[2]
    if entry[field] ~= nil then
      node = self:apply(place, node, modifier, entry)
    elseif second and entry[second.file_field] ~= nil then
      self.load.problems:add(place, "%s needs a %s beside it", second.file_field, field)
    end
  end
  return node
end

function Builder:children(place, spec)
  local listed, nodes = spec.children, self.ready[spec]
  if nodes then
    return nodes
  elseif listed ~= nil and not values.is_list(listed) then
    self.load.problems:add(place, "children must be a list, got %s", values.show(listed))
    return {}
  elseif listed ~= nil and spec.child ~= nil or spec[1] ~= nil and (listed or spec.child) then
    self.load.problems:add(place, "its children are given in two ways; keep only `children`")
  end
  nodes = {}
  for index, child in ipairs(limits.children(spec)) do
    nodes[index] = self:node(child, place, index)
  end
  return nodes
end

function Builder:subtree(place, spec)
  local load = self.load
  local tree = load.trees[spec.tree]
  if not tree then
    local hint = load.problems:hint(spec.tree, load.trees)
    load.problems:add(place, "there is no tree %s%s", values.show(spec.tree), hint)
    return nil
  end
  local outer = self.bound
  self.bound = params.bind(load, place, tree.params, spec.args)
  -- Each use pays for the tree's defaults, which may be many.
  self.fill({ args = tree.params }, NONE, place)
  local node = self:node(tree.root, tree.place)
  self.bound = outer
  return node
end

function Builder:unknown_type(place, spec, family_types, name)
  local hint = ""
  if spec.type == nil then
    self.load.problems:add(place, 'a node needs a "type", a "leaf" or a "tree"')
  else
    if type(spec.type) == "string" then
      hint = self.load.problems:hint(family_types and name or spec.type, family_types or fields.of)
      if hint == "" or rawget(self.load.leaves, spec.type) ~= nil then
        hint = ('; for one of the game\'s own, write {"leaf": %s}'):format(values.show(spec.type))
      end
    end
    self.load.problems:add(place, "unknown type %s%s", values.show(spec.type), hint)
  end
  self:children(place, spec)
end

function Builder:check_known(place, spec, allowed)
  if not self.load.is_imported then
    fields.check_known(self.load, place, spec, allowed)
  end
end

---The node of an entry before its modifiers, or nil after a fault.
function Builder:bare(spec, place)
  if spec.tree ~= nil then
    self:check_known(place, spec, fields.tree)
    return self:subtree(place, spec), true
  elseif spec.type == nil and spec.leaf ~= nil then
    self:check_known(place, spec, fields.leaf)
    return build_named.leaf(self, place, spec, self:children(place, spec))
  elseif fields.of[spec.type] then
    self:check_known(place, spec, fields.of[spec.type])
    return build_kind(self, place, spec)
  end
  local types, family, name = foreign.family(type(spec.type) == "string" and spec.type or "")
  if not (types and types[name]) then
    return self:unknown_type(place, spec, types, name)
  end
  self:check_known(place, spec, fields.foreign)
  ---@cast family -nil
  ---@cast name -nil
  return build_named.foreign(self, place, spec, types[name], family, name)
end

function Builder:make(spec, place)
  local node, is_shared = self:bare(spec, place)
  if node and not is_shared then
    local own = self.load.is_imported and spec.where and spec or NONE
    node.where, node.line, node.file_id = own.where or problems.origin(place), own.line, own.file_id
    if kinds.children(node) == "none" then
      node.children = nil
    end
    node.modifiers = node.modifiers[1] and node.modifiers or nil
  end
  local made = node or bt.Succeed()
  if not is_shared and type(spec.name) == "string" and not spec.name:find("%z") then
    made.name = spec.name
  elseif spec.name ~= nil then
    made = self:try(place, made.Name, made, spec.name) or made
  end
  if self.load.is_imported then
    -- No reader writes keys or modifiers.
    return node and made
  elseif values.is_object(spec.keys) then
    made = self:try(place, made.Keys, made, spec.keys) or made
  elseif spec.keys ~= nil then
    self.load.problems:add(place, "keys must be an object, got %s", values.show(spec.keys))
  end
  made = self:modify(place, made, spec)
  if spec.modifiers ~= nil then
    for index, entry in ipairs(self:records(place, spec, "modifiers", fields.modifier)) do
      if index > limits.ENTRIES then
        self.load.problems:add(place, "it has more than the limit of %d modifiers", limits.ENTRIES)
        break
      end
      made = self:modify(place, made, entry)
    end
  end
  return node and made
end

local function any_may_skip(nodes)
  for index = 1, #nodes do
    if rawget(nodes[index], "may_skip") then
      return true
    end
  end
  return false
end

---Stamps the node from a model of its sort if there is one, and else makes it and perhaps keeps it.
function Builder:stamp_or_make(spec, parent, index)
  local load, listed = self.load, spec.children
  local count = listed and type(listed) == "table" and #listed or 0
  local sort, model = self.sorts:find(spec, count)
  local place, children
  if sort and (listed ~= nil or spec.child ~= nil) then
    place = problems.step(load, parent, spec, index)
    children = self:children(place, spec)
    model = not any_may_skip(children) and #children == (listed and count or 1) and model or nil
  end
  if model then
    return alike.stamp(model, spec, spec.where or parent.origin or parent, children)
  end
  place = place or problems.step(load, parent, spec, index)
  local noted, unshared = load.problems.count, self.unshared
  self.ready[spec] = children
  local node = self:make(spec, place)
  self.ready[spec] = nil
  if
    node
    and sort
    and spec.tree == nil
    and noted == load.problems.count
    and unshared == self.unshared
  then
    alike.keep(sort, node, children or NONE)
  end
  return node or bt.Succeed(), true
end

---@param entry any
---@param parent tickwood.Place that of its parent, or of its tree
---@param index? integer among its siblings
---@return tickwood.Node
function Builder:node(entry, parent, index)
  local spec, is_bound = entry, self.bound
  local entry_type = type(entry)
  if entry_type == "string" then
    spec = { leaf = entry }
  elseif entry_type ~= "table" or getmetatable(entry) then
    if description.is_node(entry) then
      return entry
    elseif description.is_callback(entry) then
      return bt.Action(entry)
    elseif not values.is_object(entry) then
      local message = "a node must be an object or a leaf's name, got %s"
      self.load.problems:add(
        problems.step(self.load, parent, entry, index),
        message,
        values.show(entry)
      )
      return bt.Succeed()
    end
  end
  if is_bound then
    spec = self:filled(spec, problems.step(self.load, parent, entry, index))
  elseif self.built[entry] then
    return self.built[entry]
  end
  local fresh = self.fresh
  local node, was_made = self:stamp_or_make(spec, parent, index)
  -- A stamped leaf costs less to stamp again than to remember.
  if not is_bound and self.fresh == fresh and (was_made or spec.children or spec.child) then
    self.built[entry] = node
  end
  return node
end

---@param load tickwood.Load
---@param root any
---@param place string
---@return tickwood.Node
return function(load, root, place)
  local builder = { load = load, fill = params.filler(load), built = {}, fresh = 0 }
  builder.sorts, builder.ready, builder.unshared = alike.new(load.is_imported), {}, 0
  return control.settle(setmetatable(builder, Builder):node(root, place))
end
