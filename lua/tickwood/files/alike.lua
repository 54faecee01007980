-- Most entries of a large file are much like an earlier one. The first is checked and built, and
-- the others are stamped from it, which is several times quicker and takes less memory.
--
-- Entries of one *sort* differ only in their names, places and children. Entries of one *shape* may
-- also differ in the settings that tickwood.files.varied can check and apply by itself.
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")
local varied = require("tickwood.files.varied")

local alike = {}

local find, getmetatable, next, type = string.find, getmetatable, next, type
local setmetatable = setmetatable
local number_type = rawget(math, "type")

-- A field may have any value, or any text; or its value is part of the sort, and not of the shape.
local ANY, TEXT, SETTING = 1, 2, 3
local FIELDS = { children = ANY, child = ANY, comment = ANY, name = TEXT, title = TEXT }
for field in pairs(varied.fields) do
  FIELDS[field] = SETTING
end
local IMPORTED_FIELDS = { where = ANY, line = ANY, file_id = ANY }
for field, rule in pairs(FIELDS) do
  IMPORTED_FIELDS[field] = rule
end
local MAY_NEST = values.set("args ports input output")

-- A setting with more values than this is seldom repeated, and a file in which little is alike must
-- not fill the memory with sorts.
local MOST_VALUES, MOST_BRANCHES, MOST_MEMBERS = 200, 50000, 32
local FLOAT, INTEGER, END, NAMED, WIDTH = {}, {}, {}, {}, {}
local MODEL, VARIED, SETTINGS, NO_LIST = {}, {}, {}, -1

---The shapes and sorts of entry that have been met, as a trie of fields and values.
---@class tickwood.Sorts
---@field load tickwood.Load
---@field root table
---@field size integer
---@field fields table<string, integer>
---@field is_imported boolean the entries carry their places
local Sorts = {}
Sorts.__index = Sorts

---@param load tickwood.Load
---@return tickwood.Sorts
function alike.new(load)
  local sorts = { load = load, root = {}, size = 0, is_imported = load.is_imported }
  sorts.fields = load.is_imported and IMPORTED_FIELDS or FIELDS
  return setmetatable(sorts, Sorts)
end

-- It leads nowhere, and stands for every branch that was not grown.
local FULL = {}

local function grow(sorts, at, key, field)
  local width = at[WIDTH] or 0
  if at == FULL or width > MOST_VALUES and field ~= "leaf" or sorts.size > MOST_BRANCHES then
    return FULL
  end
  local branch = {}
  at[key], at[WIDTH], sorts.size = branch, width + 1, sorts.size + 1
  return branch
end

-- A text or a boolean that has been followed before is `at[value]`, which callers try first.
local function follow(sorts, at, value, field)
  local value_type = type(value)
  if value_type == "string" or value_type == "boolean" then
    return grow(sorts, at, value, field)
  elseif value_type == "number" then
    -- As keys, NaN is refused, -0.0 is 0, and 1.0 is 1.
    if value ~= value or value == 0 and 1 / value < 0 then
      return FULL
    end
    local subtype = number_type and number_type(value) == "float" and FLOAT or INTEGER
    at = at[subtype] or grow(sorts, at, subtype)
    return at[value] or grow(sorts, at, value)
  elseif value_type ~= "table" or not MAY_NEST[field] then
    return FULL
  end
  -- The metatable tells an empty list from an empty object.
  local mark, count = getmetatable(value) or END, 0
  if mark ~= END and select(2, values.unread(value)) ~= nil then
    return FULL
  end
  at = at[mark] or grow(sorts, at, mark)
  for key, item in next, value do
    at = at[key] or grow(sorts, at, key)
    at, count = at[item] or follow(sorts, at, item), count + 1
    if at == FULL or count > MOST_MEMBERS then
      return FULL
    end
  end
  return at[END] or grow(sorts, at, END)
end

local function shape_of(sorts, at, entry)
  local fields, has_settings = sorts.fields, false
  for field, value in next, entry do
    local rule = fields[field]
    at = at[field] or grow(sorts, at, field)
    if not rule then
      at = at[value] or follow(sorts, at, value, field)
    elseif rule == SETTING then
      has_settings = true
    elseif rule == TEXT and (type(value) ~= "string" or find(value, "\0", 1, true)) then
      return FULL
    end
  end
  return at, has_settings
end

-- The fields of a reader's plainer entries are known, so they need not be searched for.
local function imported_shape_of(sorts, at, entry)
  local type_name, leaf, name = entry.type or END, entry.leaf or END, entry.name
  at = at[type_name] or grow(sorts, at, type_name)
  at = at[leaf] or grow(sorts, at, leaf, "leaf")
  if name then
    at = find(name, "\0", 1, true) and FULL or at[NAMED] or grow(sorts, at, NAMED)
  end
  if entry.input then
    at = follow(sorts, at.input or grow(sorts, at, "input"), entry.input, "input")
  end
  if entry.output then
    at = follow(sorts, at.output or grow(sorts, at, "output"), entry.output, "output")
  end
  local given = entry.args and "args" or entry.ports and "ports"
  return given and (at[given] or grow(sorts, at, given)) or at, given
end

local function list_settings(shape, entry)
  local fields = {}
  for field in next, entry do
    fields[#fields + 1] = FIELDS[field] == SETTING and field or nil
  end
  shape[SETTINGS] = fields
  return fields
end

local function sort_of(sorts, shape, entry)
  if shape == FULL then
    return FULL
  end
  local fields = shape[SETTINGS] or list_settings(shape, entry)
  local at = shape[SETTING] or grow(sorts, shape, SETTING)
  for index = 1, #fields do
    local field = fields[index]
    local value = entry[field]
    at = at[value] or follow(sorts, at, value, field)
  end
  return at
end

---The model for an entry with settings, and the node's own fields if it differs from that; or nil,
---nil and its sort. Where few entries are equal, they are no longer compared.
local function by_settings(sorts, shape, entry)
  local model = shape[VARIED]
  if model and model.misses > MOST_VALUES then
    local node = model.vary(entry)
    if node then
      return model, node
    end
  end
  local sort = sort_of(sorts, shape, entry)
  if not model then
    return sort[MODEL], nil, sort
  elseif sort[MODEL] then
    model.misses = model.misses - 1
    return sort[MODEL]
  end
  local node, may_share = model.vary(entry)
  if node and may_share and sort ~= FULL then
    sort[MODEL] = { node = node }
  end
  model.misses = model.misses + 1
  return node and model, node, sort
end

---@class tickwood.Model
---@field node tickwood.Node
---@field vary? tickwood.Vary for that of a shape
---@field misses? integer by how many the new sorts of that shape outnumber the repeated ones
---@field metatable? table of the nodes that are stamped from it
---@field where? string theirs, unless they have their own
---@field is_parent? boolean

local function prepare(model)
  model.metatable = description.inherit(model.node, model.vary ~= nil)
  model.where, model.is_parent = model.node.where, kinds.children(model.node) ~= "none"
  return model.metatable
end

---A node that reads from an earlier one all that the entry has in common with it. If there is none,
---it gives the entry's sort and shape instead, for `keep`.
---@param entry table
---@param where string
---@param children? tickwood.Node[] the node takes this list
---@return tickwood.Node? node
---@return table? sort
---@return table? shape
function Sorts:stamp(entry, where, children)
  local count = children and #children or NO_LIST
  local shape = self.root[count] or grow(self, self.root, count)
  local has_settings
  if self.is_imported and entry.where and not entry.child then
    shape, has_settings = imported_shape_of(self, shape, entry)
  else
    shape, has_settings = shape_of(self, shape, entry)
  end
  local model, node = shape[MODEL], nil
  if has_settings then
    local sort
    model, node, sort = by_settings(self, shape, entry)
    if not model then
      return nil, sort, shape
    end
  elseif not model then
    model = shape[VARIED]
    node = model and model.vary(entry)
    if not node then
      return nil, shape, shape
    end
  end
  local name, line, id = entry.name, entry.line, entry.file_id
  if node then
    if name then
      node.name = name
    end
    if line or id then
      node[line and "line" or "file_id"] = line or id
    end
  elseif children then
    node = { name = name, line = line, file_id = id, children = children }
  elseif id then
    node = { name = name, file_id = id }
  else
    node = { name = name, line = line }
  end
  local metatable = model.metatable or prepare(model)
  if where ~= model.where then
    node.where = where
  end
  if entry.title then
    node.title = entry.title
  end
  if model.is_parent then
    node.children = children or {}
  end
  return setmetatable(node, metatable)
end

local function holds_only(node, children)
  local own = node.children
  if #own ~= #children or node.states or node.origin and node.origin.children then
    return false
  end
  for index = 1, #own do
    if not rawequal(own[index], children[index]) or own[index].may_skip then
      return false
    end
  end
  return #description.below(node) == #own
end

---Keeps a node as the model of its sort and of its shape, if it holds these children and nothing
---else to edit.
---@param sorts tickwood.Sorts
---@param sort table? nil if the node has data that no other may share
---@param shape table
---@param entry table
---@param node tickwood.Node
---@param children tickwood.Node[]
function alike.keep(sorts, sort, shape, entry, node, children)
  if shape == FULL or not holds_only(node, children) then
    return
  elseif sort and sort ~= FULL then
    sort[MODEL] = { node = node }
  end
  if shape[VARIED] == nil and sort ~= shape then
    local vary = varied.like(sorts.load, entry, node)
    shape[VARIED] = vary and { node = node, vary = vary, misses = 0 }
  end
end

return alike
