-- Most entries of a large file differ only in their names, places and children. The first of each
-- sort is checked and built, and the others are stamped from it, which is several times quicker.
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")

local alike = {}

local getmetatable, next, type = getmetatable, next, type
local number_type = rawget(math, "type")

local VARYING = values.set("children comment")
local VARYING_IF_IMPORTED = values.set("children where line file_id")
local FLAT = values.set("args ports input output")
-- What `stamp` sets itself, or belongs to one node alone.
local NOT_COPIED = values.set([[
  kind name label tick origin where line file_id level children stamps compiled kept
]])
-- A file in which little is alike must not fill the memory with sorts.
local MOST_SORTS = 10000
local NAMED, CHILD, FLOAT, END, MODEL = {}, {}, {}, {}, {}

---The sorts of entry that have been met, as a trie of fields and values.
---@class tickwood.Sorts
---@field root table
---@field size integer
---@field varying table<string, boolean>
local Sorts = {}
Sorts.__index = Sorts

---@param is_imported boolean whether the entries carry their places
---@return tickwood.Sorts
function alike.new(is_imported)
  local varying = is_imported and VARYING_IF_IMPORTED or VARYING
  return setmetatable({ root = {}, size = 0, varying = varying }, Sorts)
end

local function grow(sorts, at, key)
  local branch = {}
  at[key], sorts.size = branch, sorts.size + 1
  return branch
end

-- Returns nil for a value that cannot be told from others as a key.
local function follow(sorts, at, field, value, may_nest)
  local value_type = type(value)
  at = at[field] or grow(sorts, at, field)
  if value_type == "number" then
    if value ~= value or value == 0 and 1 / value < 0 then
      return nil
    elseif number_type and number_type(value) == "float" then
      at = at[FLOAT] or grow(sorts, at, FLOAT)
    end
  elseif value_type == "table" and may_nest and values.unread(value) == 0 then
    local count = 0
    for key, item in next, value do
      count = count + 1
      at = count <= 32 and follow(sorts, at, key, item, false) or nil
      if not at then
        return nil
      end
    end
    -- The metatable tells an empty list from an empty object.
    value = getmetatable(value) or END
  elseif value_type ~= "string" and value_type ~= "boolean" then
    return nil
  end
  return at[value] or grow(sorts, at, value)
end

---The sort of an entry, if it is simple enough to have one.
---@param entry table
---@param count integer of its children
---@return table? sort
---@return tickwood.Model? model once one has been kept for it
function Sorts:find(entry, count)
  if self.size > MOST_SORTS then
    self.root, self.size = {}, 0
  end
  local at, varying = self.root, self.varying
  at = at[count] or grow(self, at, count)
  for field, value in next, entry do
    if varying[field] then
      at = field == "children" and (at[field] or grow(self, at, field)) or at
    elseif type(value) == "string" and field ~= "child" then
      local is_name = field == "name" and not value:find("\0", 1, true)
      at = at[field] or grow(self, at, field)
      value = is_name and NAMED or value
      at = at[value] or grow(self, at, value)
    elseif field == "child" then
      at = at[CHILD] or grow(self, at, CHILD)
    else
      at = follow(self, at, field, value, FLAT[field])
      if not at then
        return nil
      end
    end
  end
  return at, at[MODEL]
end

---@class tickwood.Model
---@field node tickwood.Node
---@field is_parent? boolean
---@field rest? any[] the node's other fields and their values, in turn

---Keeps a node as the model of its sort, if it holds these children and nothing else to edit.
---@param sort table
---@param node tickwood.Node
---@param children tickwood.Node[]
function alike.keep(sort, node, children)
  local own = node.children
  if #own ~= #children or node.states or node.origin and node.origin.children then
    return
  end
  for index = 1, #own do
    if not rawequal(own[index], children[index]) or own[index].may_skip then
      return
    end
  end
  sort[MODEL] = { node = node }
end

local function prepare(model)
  local rest = {}
  for field, value in pairs(model.node) do
    if not NOT_COPIED[field] then
      rest[#rest + 1], rest[#rest + 2] = field, value
    end
  end
  model.rest, model.is_parent = rest, kinds.children(model.node) ~= "none"
  return rest
end

---A node like the model, with the entry's name. Its eight fields fit the smallest table that can.
---@param model tickwood.Model
---@param entry table
---@param where string
---@param children tickwood.Node[]? the node takes this list
---@return tickwood.Node
function alike.stamp(model, entry, where, children)
  local from, rest = model.node, model.rest or prepare(model)
  local node = {
    kind = from.kind,
    name = entry.name or from.name,
    label = from.label,
    tick = from.tick,
    origin = from.origin,
    where = where,
    -- As tickwood.tree.cycles would give it on becoming a child.
    level = 0,
  }
  if entry.line then
    node.line = entry.line
  elseif entry.file_id then
    node.file_id = entry.file_id
  end
  if model.is_parent then
    node.children = children or {}
    for _, child in ipairs(node.children) do
      child.level = child.level or 0
    end
  end
  for index = 1, #rest, 2 do
    node[rest[index]] = rest[index + 1]
  end
  return setmetatable(node, description.metatable)
end

return alike
