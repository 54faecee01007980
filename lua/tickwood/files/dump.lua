-- Writes a tree in Tickwood's own format.
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local description = require("tickwood.tree.description")
local fields = require("tickwood.files.fields")
local json_text = require("tickwood.files.json_text")
local kinds = require("tickwood.tree.kinds")
local leaves = require("tickwood.files.leaves")
local problems = require("tickwood.files.problems")
local values = require("tickwood.files.values")
blame.exempt()

local block = json_text.block
local DEEPEST = 32
local FOR_EACH = bt.ForEach("list", "item").tick
local REMEMBERED = { "type", "leaf", "title", "args", "ports", "input", "output" }
-- Expressions for the two numbers that JSON lacks.
local INFINITE = { [math.huge] = "1 / 0", [-math.huge] = "-1 / 0" }

local RANKS = {}
for rank, modifier in ipairs(kinds.modifier_list) do
  RANKS[modifier.name] = rank
end

---@class tickwood.DumpWriter
---@field problems tickwood.Problems
---@field names table<any, string> of the functions and nodes in the caller's leaves
---@field uses table<tickwood.Node, integer>
---@field shared table<tickwood.Node, string> the names of the nodes written under "trees"
---@field taken table<string, integer>
---@field trees tickwood.Block
---@field holding table<tickwood.Node, boolean> the clean-ups and Subtrees' trees being written
---@field depth integer how many those are
local Writer = {}
Writer.__index = Writer

---What a loaded node was made from, unless it has been added to since.
local function origin_of(node)
  local origin = node.origin
  return origin and origin.size == #node.children and origin or nil
end

---Passes over the wrappers that loading puts back by itself.
local function unwrap(node)
  local origin = origin_of(node)
  if not (origin and origin.inner) then
    return node
  elseif not (node.name or node.modifiers[1] or node.keys) then
    return origin.inner
  end
  -- The wrapper itself was modified, so the modifiers must stay outside it.
  local outer = bt.Sequencer(node.name):Add(origin.inner)
  outer.modifiers, outer.keys = node.modifiers, node.keys
  return outer
end

function Writer:children_of(node)
  local origin = origin_of(node)
  return self.names[node] and {} or origin and origin.children or node.children
end

function Writer:count_uses(node)
  self.uses[node] = (self.uses[node] or 0) + 1
  if self.uses[node] == 1 then
    for _, child in ipairs(self:children_of(node)) do
      self:count_uses(unwrap(child))
    end
    for _, modifier in ipairs(node.modifiers) do
      if modifier.cleanup then
        self:count_uses(unwrap(modifier.cleanup))
      end
    end
    for _, name in ipairs(node.trees and values.keys(node.trees) or {}) do
      self:count_uses(unwrap(node.trees[name]))
    end
  end
end

function Writer:data(place, value)
  if type(value) == "nil" then
    return nil
  end
  local ok, text = pcall(json_text.inline, value)
  if not ok then
    self.problems:add(place, "%s; bind this node by name in the leaves instead", text)
  end
  return ok and text or nil
end

function Writer:name_of(place, fn, fallback)
  local name = self.names[fn] or fallback or leaves.names[fn]
  if not name then
    local where = blame.label(fn)
    self.problems:add(
      place,
      "the function%s has no name to be written as; name its node, or list it in bt.Dump(node, leaves)",
      where and " at " .. where or ""
    )
  end
  return name
end

function Writer:operand(place, value)
  if description.is_node(value) then
    return self:entry(value, { parent = place, spec = value.name or value.kind }, true)
  elseif description.is_callback(value) then
    return self:data(place, { leaf = self:name_of(place, value) })
  end
  return self:data(place, INFINITE[value] or value)
end

---A node that is held as a setting may hold its holder, which no file can say.
function Writer:held_node(place, node)
  if self.holding[node] or self.depth >= DEEPEST then
    self.problems:add(
      place,
      "it holds itself, or is nested too deep; bind it by name in the leaves"
    )
    return nil
  end
  self.holding[node], self.depth = true, self.depth + 1
  local entry = self:node(node, place)
  self.holding[node], self.depth = nil, self.depth - 1
  return entry
end

function Writer:setting(place, holder, parameter)
  local value, form = holder[parameter.field], kinds.form(parameter)
  if type(value) == "nil" or form == "data" then
    return self:data(place, value)
  elseif form == "function" then
    return self:data(place, self:name_of(place, value))
  elseif form == "node" then
    return self:held_node(place, value)
  elseif form == "operand" then
    return self:operand(place, value)
  end
  local nodes = block("{}")
  nodes.is_tall = true
  for _, name in ipairs(values.keys(value)) do
    nodes:put(self:data(place, name) and name, self:held_node(place, value[name]))
  end
  return nodes
end

function Writer:modifiers(place, entry, node, skipped)
  local in_order, rank = true, 0
  for index = skipped + 1, #node.modifiers do
    in_order = in_order and RANKS[node.modifiers[index].kind] > rank
    rank = RANKS[node.modifiers[index].kind]
  end
  local list = not in_order and block("[]") or nil
  for index = skipped + 1, #node.modifiers do
    local modifier, target = node.modifiers[index], list and block("{}") or entry
    local kind = kinds.modifier_list[RANKS[modifier.kind]]
    target:put(kind.file_field, not kind.parameters[1] and "true" or nil)
    for _, parameter in ipairs(kind.parameters) do
      target:put(parameter.file_field, self:setting(place, modifier, parameter))
      target.is_tall = target.is_tall or kinds.form(parameter) == "node"
    end
    if list then
      list:put(nil, target)
    end
  end
  entry:put("modifiers", list)
end

function Writer:machine(place, entry, node)
  local states, transitions = block("[]"), block("[]")
  for index, state in ipairs(node.states) do
    local item = block("{}")
    item:put("name", self:data(place, state.name))
    item:put("final", state.final and "true" or nil)
    item:put("node", self:node(node.children[index], place, index))
    states:put(nil, item)
  end
  for _, transition in ipairs(node.transitions) do
    local item = block("{}")
    item:put("from", self:data(place, transition.from))
    item:put("to", self:data(place, transition.to))
    item:put("when", self:operand(place, transition.test))
    item:put("on", self:data(place, transition.on))
    transitions:put(nil, item)
  end
  entry:put("states", states)
  entry:put("transitions", transitions[1] and transitions)
end

---Writes the fields of a built-in kind. Returns the name that loading would give the node.
function Writer:settings(place, entry, node)
  local kind = kinds.by_name[node.kind]
  local fn = node.tick or node.native or node.start or node.stop or node.resume
  local is_leaf = kind.is_function
  -- A leaf is its function, so its name comes first. A Service's name may be about its child.
  local own_name = (is_leaf or not leaves.names[fn]) and node.name or nil
  local leaf = (fn or is_leaf) and self:name_of(place, fn, own_name)
  entry:put("type", node.kind ~= "Action" and self:data(place, node.kind) or nil)
  for _, parameter in ipairs(kind.parameters) do
    if parameter.field == "tick" then
      entry:put(parameter.file_field, self:data(place, leaf or nil))
    else
      entry:put(parameter.file_field, self:setting(place, node, parameter))
      entry.is_tall = entry.is_tall or node.trees ~= nil
    end
  end
  for _, name in ipairs(values.keys(kind.options or {})) do
    entry:put(name, self:operand(place, node[kind.options[name].field]))
  end
  return is_leaf and leaf or nil
end

---Writes what the node is. Returns the name and the number of modifiers that come with that.
function Writer:identity(place, entry, node)
  local origin = origin_of(node)
  if self.names[node] then
    entry:put("leaf", self:data(place, self.names[node]))
    return node.name, #node.modifiers
  elseif origin then
    local spec = description.entry(node)
    for _, field in ipairs(REMEMBERED) do
      entry:put(field, self:data(place, (field == "title" and node or spec)[field]))
    end
    return origin.name, origin.modifiers
  elseif node.method then
    entry:put("type", '"Method"')
    entry:put("method", self:data(place, node.method))
    return node.method, 0
  elseif node.kind ~= "Custom" then
    return self:settings(place, entry, node), 0
  elseif node.tick == FOR_EACH then
    entry:put("type", '"ForEach"')
    entry:put("list", self:data(place, node.args[1]))
    entry:put("item", self:data(place, node.args[2]))
    entry:put(
      "resume_after_halt",
      node.args[3] and node.args[3].resume_after_halt and "true" or nil
    )
    return nil, 0
  elseif node.origin then
    self.problems:add(place, "children were added to an imported node; put both in a Sequencer")
    return nil, 0
  end
  entry:put("leaf", self:data(place, node.type))
  entry:put("args", next(node.args) and self:data(place, node.args))
  return node.type, 0
end

function Writer:entry(node, place, is_test)
  local entry = block("{}")
  local given_name, given_modifiers = self:identity(place, entry, node)
  entry:put("name", node.name ~= given_name and self:data(place, node.name) or nil)
  entry:put("keys", node.keys and (next(node.keys) and self:data(place, node.keys) or "{}"))
  self:modifiers(place, entry, node, given_modifiers)
  local children = self:children_of(node)
  local takes_one = kinds.children(node) == "one" and #children == 1 and not origin_of(node)
  if node.states and children == node.children then
    self:machine(place, entry, node)
  elseif takes_one then
    entry:put("child", self:node(children[1], place, 1))
    entry.is_tall = true
  elseif children[1] then
    local list = block("[]")
    for index, child in ipairs(children) do
      list:put(nil, self:node(child, place, index))
    end
    entry:put("children", list)
  end
  local is_only_a_name = #entry == 1 and entry.keys[1] == '"leaf": ' and not is_test
  return is_only_a_name and entry[1] or entry
end

---A node that stands in several places is written once, as a named tree.
function Writer:node(node, parent, index)
  node = unwrap(node)
  local title = node.name or node.label or node.kind
  local place = { parent = parent, spec = title, index = index }
  if (self.uses[node] or 1) == 1 or not self:children_of(node)[1] then
    return self:entry(node, place)
  elseif not self.shared[node] then
    local entry, name = self:entry(node, place), node.name or "shared"
    local base = name
    while self.taken[name] do
      self.taken[base] = self.taken[base] + 1
      name = base .. " " .. self.taken[base]
    end
    self.shared[node], self.taken[name] = name, 1
    self.trees:put(self:data(place, name) and name, entry)
  end
  return self:data(place, { tree = self.shared[node] })
end

---@param root tickwood.Node
---@param bound table
---@param where? string the caller's line
---@return string
return function(root, bound, where)
  local writer = { problems = problems.new(), names = {}, uses = {}, shared = {}, taken = {} }
  writer.trees, writer.holding, writer.depth = block("{}"), {}, 0
  setmetatable(writer, Writer)
  for _, name in ipairs(values.keys(bound)) do
    local value = bound[name]
    local is_hooks = values.is_object(value)
    local key = is_hooks and (value.tick or value.start or value.stop or value.resume) or value
    writer.names[key] = writer.names[key] or name
  end
  writer:count_uses(unwrap(root))
  local document = block("{}")
  document:put("tickwood", tostring(fields.VERSION))
  document:put("root", writer:node(root, (where and where .. ": " or "") .. "Dump"))
  document:put("trees", writer.trees[1] and writer.trees)
  document.is_tall, writer.trees.is_tall = true, true
  writer.problems:raise()
  return document:text() .. "\n"
end
