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

local getmetatable, type = getmetatable, type
local unpack = table.unpack or unpack

local NONE, MOST_UNPACKED = {}, 100

---@class tickwood.Builder
---@field load tickwood.Load
---@field fill function
---@field built table<any, tickwood.Node> by entry, outside trees with parameters
---@field sorts tickwood.Sorts
---@field ready table<table, tickwood.Node[]> the children of an entry, if they were made first
---@field unshared integer counts the nodes that hold data of their own, and so are no models
---@field fresh integer counts the nodes that may not be shared
---@field may_skip? boolean whether any node so far may be skipped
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

---Most entries are leaves that can be stamped, so that is tried first, and without a place.
function Builder:nodes(entries, place)
  -- A copy has the right size, where a list that grows is made again and again.
  local nodes = #entries <= MOST_UNPACKED and { unpack(entries) } or {}
  local sorts, built = self.sorts, self.built
  local is_imported, may_stamp = self.load.is_imported, not self.bound
  local where = not is_imported and problems.origin(place)
  for index = 1, #entries do
    local entry = entries[index]
    local node = may_stamp and built[entry] or nil
    if
      may_stamp
      and not node
      and (is_imported or type(entry) == "table" and not getmetatable(entry))
      and not (entry.children or entry.tree)
    then
      node = sorts:stamp(entry, where or entry.where or problems.origin(place))
      -- Any other leaf costs less to stamp again than to remember.
      if entry.args and entry.leaf then
        built[entry] = node
      end
    end
    nodes[index] = node or self:node(entry, place, index)
  end
  return nodes
end

function Builder:children(place, spec)
  local listed, nodes = spec.children, self.ready[spec]
  if nodes then
    return nodes
  elseif self.load.is_imported then
    return self:nodes(limits.children(spec), place)
  elseif listed ~= nil and not values.is_list(listed) then
    self.load.problems:add(place, "children must be a list, got %s", values.show(listed))
    return {}
  elseif listed ~= nil and spec.child ~= nil or spec[1] ~= nil and (listed or spec.child) then
    self.load.problems:add(place, "its children are given in two ways; keep only `children`")
  end
  return self:nodes(limits.children(spec), place)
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
    if nodes[index].may_skip then
      return true
    end
  end
  return false
end

---Gives a node that was not stamped what stamping its parent takes for granted.
function Builder:note(node)
  self.may_skip = self.may_skip or node.may_skip
  -- See tickwood.tree.cycles.
  if not node.level and node.children ~= description.defaults.children then
    node.level = 0
  end
  return node
end

---Makes a node in full, and perhaps keeps it as the model of its sort and of its shape.
function Builder:make_model(spec, place, children, sort, shape)
  local found, unshared = self.load.problems.count, self.unshared
  self.ready[spec] = children
  local node = self:make(spec, place)
  self.ready[spec] = nil
  if node and shape and found == self.load.problems.count then
    alike.keep(
      self.sorts,
      unshared == self.unshared and sort or nil,
      shape,
      spec,
      node,
      children or NONE
    )
  end
  return self:note(node or bt.Succeed())
end

function Builder:stamp_or_make(spec, parent, index)
  local place, children = problems.step(self.load, parent, spec, index), nil
  if spec.tree ~= nil or spec.states ~= nil then
    return self:make_model(spec, place)
  elseif spec.children ~= nil or spec.child ~= nil then
    children = self:children(place, spec)
    if self.may_skip and any_may_skip(children) then
      return self:make_model(spec, place, children)
    end
  end
  local node, sort, shape = self.sorts:stamp(spec, spec.where or problems.origin(parent), children)
  return node or self:make_model(spec, place, children, sort, shape)
end

---The node that something other than a plain table stands for; or else nil and its entry.
function Builder:unusual(entry, parent, index)
  if type(entry) == "string" then
    return nil, { leaf = entry }
  elseif description.is_node(entry) then
    return self:note(entry)
  elseif description.is_callback(entry) then
    return bt.Action(entry)
  elseif values.is_object(entry) then
    return nil, entry
  end
  local message = "a node must be an object or a leaf's name, got %s"
  self.load.problems:add(
    problems.step(self.load, parent, entry, index),
    message,
    values.show(entry)
  )
  return bt.Succeed()
end

---@param entry any
---@param parent tickwood.Place that of its parent, or of its tree
---@param index? integer among its siblings
---@return tickwood.Node
function Builder:node(entry, parent, index)
  local spec = entry
  if type(entry) ~= "table" or getmetatable(entry) then
    local made
    made, spec = self:unusual(entry, parent, index)
    if made then
      return made
    end
  end
  if self.bound then
    spec = self:filled(spec, problems.step(self.load, parent, entry, index))
    return self:stamp_or_make(spec, parent, index)
  elseif self.built[entry] then
    return self.built[entry]
  end
  local fresh = self.fresh
  local node = self:stamp_or_make(spec, parent, index)
  if self.fresh == fresh then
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
  builder.sorts, builder.ready, builder.unshared = alike.new(load), {}, 0
  local node = control.settle(setmetatable(builder, Builder):node(root, place))
  -- The editor rewrites a root in place, so all its fields must be its own.
  return node.model and description.copy(node) or node
end
