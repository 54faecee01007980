-- The plain tables that describe nodes; docs/architecture.md lists their fields.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
blame.exempt()

local description = {}

---The metatable of every node. tickwood.tree.node fills it.
description.metatable = {}

---True while the loader calls constructors. It gives the nodes their places, and looking for a
---caller's line would take longer than all the rest.
description.is_loading = false

local function fill(target, source)
  for key, value in pairs(source) do
    target[key] = value
  end
  return target
end

---@param value any
---@return boolean
function description.is_node(value)
  return getmetatable(value) == description.metatable
end

---Whether a value is a Lua function or a leaf written in C.
---@param value any
---@return boolean
function description.is_callback(value)
  return type(value) == "function" or core.type(value) == "native"
end

---@param kind string
---@param depth integer How many calls of the library's own lead here, at least.
---@return tickwood.Node
function description.new(kind, depth)
  local where = not description.is_loading and blame.where(depth + 1) or nil
  local node = { kind = kind, where = where, children = {}, modifiers = {} }
  return setmetatable(node, description.metatable)
end

---What a node reads for a field that it lacks. A loaded tree does without its empty lists, which
---would be a third of its memory; `copy` gives a node lists of its own.
description.defaults = {}
for _, list in ipairs({ "children", "modifiers" }) do
  description.defaults[list] = setmetatable({}, {
    __newindex = function()
      error("this node shares its empty list of " .. list .. "; change a copy")
    end,
  })
end

---Where a node was built, or where an imported entry stands. A file's nodes share one `where`, and
---each has its `line` or its `file_id`.
---@param node table
---@return any where a text, or nil
function description.where(node)
  local id = node.file_id
  if id then
    return node.where .. ": node " .. (type(id) == "string" and '"' .. id .. '"' or tostring(id))
  end
  return node.line and node.where .. ":" .. node.line or node.where
end

---Gives a node its one function.
---@param node tickwood.Node
---@param callback function|userdata
function description.set_callback(node, callback)
  if type(callback) == "function" then
    node.tick = callback
  else
    node.native = callback
  end
end

---The leaf that a bare function stands for.
---@param kind "Action"|"Condition"
---@param callback function|userdata
---@return tickwood.Node
function description.wrap(kind, callback)
  local node = description.new(kind, 3)
  description.set_callback(node, callback)
  node.label = core.native_name(callback) or blame.label(callback)
  return node
end

---The entry of the file that a node was made from, if its `origin` has one.
---@param node tickwood.Node
---@return table?
function description.entry(node)
  local spec = node.origin and node.origin.spec
  if spec and node.given then
    spec = fill({}, spec)
    spec[spec.ports and "ports" or "args"] = node.given
  end
  return spec
end

---All of a node's fields, its own and its model's, but for those about its program and its parents.
local function fields_of(node)
  local fields = fill(fill({}, node.model or {}), node)
  if fields.given then
    fields.origin = fill({}, node.origin)
    fields.origin.spec, fields.given = description.entry(node), nil
  end
  fields.compiled, fields.stamps, fields.kept, fields.level, fields.model = nil, nil, nil, nil, nil
  return fields
end

local EDITABLE = { "children", "modifiers", "states", "state_names", "transitions" }

---A node with lists of its own, and neither the original's program nor its agent.
---@param node tickwood.Node
---@return tickwood.Node
function description.copy(node)
  local copy = fields_of(node)
  for _, field in ipairs(EDITABLE) do
    copy[field] = node[field] and fill({}, node[field])
  end
  return setmetatable(copy, description.metatable)
end

---The metatable for nodes that read the fields they lack from a copy of this one, their `model`.
---To `getmetatable` they are nodes like any other.
---@param node tickwood.Node
---@param varies boolean whether they may have an `operand`, a `key`, a `value` or a `tick` of their own
---@return table metatable
function description.inherit(node, varies)
  local model, defaults = fields_of(node), description.defaults
  model.title, model.line, model.file_id = nil, nil, nil
  model.children, model.modifiers =
    defaults.children, node.modifiers[1] and node.modifiers or defaults.modifiers
  -- It is the level that becoming a child would give them; see tickwood.tree.cycles.
  model.level, model.model = 0, model
  local metatable =
    fill({ __metatable = description.metatable, varies = varies }, description.metatable)
  metatable.__index = setmetatable(model, description.metatable)
  return metatable
end

---How a message calls a node: `Selector "guard"`, or `Selector`.
---@param node tickwood.Node
---@return string
function description.title(node)
  local kind = node.type or node.kind
  return node.name and kind .. ' "' .. node.name .. '"' or kind
end

---A node's children, and then its clean-ups. The list is not the caller's to change.
---@param node tickwood.Node
---@return tickwood.Node[]
function description.below(node)
  local below = node.children
  for _, modifier in ipairs(node.modifiers) do
    if modifier.cleanup then
      if rawequal(below, node.children) then
        below = {}
        for index, child in ipairs(node.children) do
          below[index] = child
        end
      end
      below[#below + 1] = modifier.cleanup
    end
  end
  return below
end

---Offers each distinct node under `root`, itself included, to `accept` until that returns a true
---value. It does not recurse, since the depth has not been checked yet.
---@param root tickwood.Node
---@param accept fun(node: tickwood.Node): any
---@return any result what `accept` returned
---@return tickwood.Node[]? path from the root to the accepted node
function description.search(root, accept)
  local pending, parents = { root }, { [root] = false }
  while #pending > 0 do
    local node = table.remove(pending)
    local result = accept(node)
    if result then
      local upward, path = {}, {}
      while node do
        upward[#upward + 1], node = node, parents[node]
      end
      for index = #upward, 1, -1 do
        path[#path + 1] = upward[index]
      end
      return result, path
    end
    local below = description.below(node)
    for index = #below, 1, -1 do
      local child = below[index]
      if parents[child] == nil then
        pending[#pending + 1], parents[child] = child, node
      end
    end
  end
  return nil
end

return description
