-- The plain tables that describe nodes; docs/architecture.md lists their fields.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
blame.exempt()

local description = {}

---The metatable of every node. tickwood.tree.node fills it.
description.metatable = {}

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
  local node = { kind = kind, where = blame.where(depth + 1), children = {}, modifiers = {} }
  return setmetatable(node, description.metatable)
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

local EDITABLE = { "children", "modifiers", "states", "state_names", "transitions" }

---A node with lists of its own, and neither the original's program nor its agent.
---@param node tickwood.Node
---@return tickwood.Node
function description.copy(node)
  local copy = {}
  for field, value in pairs(node) do
    copy[field] = value
  end
  for _, field in ipairs(EDITABLE) do
    if node[field] then
      copy[field] = {}
      for key, item in pairs(node[field]) do
        copy[field][key] = item
      end
    end
  end
  copy.compiled, copy.stamps, copy.kept, copy.level = nil, nil, nil, nil
  return setmetatable(copy, description.metatable)
end

---How a message calls a node: `Selector "guard"`, or `Selector`.
---@param node tickwood.Node
---@return string
function description.title(node)
  local kind = node.type or node.kind
  return node.name and kind .. ' "' .. node.name .. '"' or kind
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
    for index = #node.children, 1, -1 do
      local child = node.children[index]
      if parents[child] == nil then
        pending[#pending + 1], parents[child] = child, node
      end
    end
  end
  return nil
end

return description
