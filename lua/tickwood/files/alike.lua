-- Most entries of a large file differ only in their names, places and children. The first of each
-- sort is checked and built, and the others are stamped from it, which is several times quicker.
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local values = require("tickwood.files.values")

local alike = {}

local find, getmetatable, next, type = string.find, getmetatable, next, type
local rawget, setmetatable, NODE = rawget, setmetatable, description.metatable
local number_type = rawget(math, "type")

-- What may differ within a sort: any value, any text, or a table of plain values.
local ANY, TEXT, FLAT = 1, 2, 3
local FIELDS = { children = ANY, child = ANY, comment = ANY, name = TEXT, title = TEXT }
FIELDS.args, FIELDS.ports, FIELDS.input, FIELDS.output = FLAT, FLAT, FLAT, FLAT
local IMPORTED_FIELDS = { where = ANY, line = ANY, file_id = ANY }
for field, rule in pairs(FIELDS) do
  IMPORTED_FIELDS[field] = rule
end

-- What `stamp` sets itself, or belongs to one node alone.
local NOT_COPIED = values.set([[
  kind name title tick origin where line file_id level children stamps compiled kept
]])
-- A setting with more values than this is seldom repeated, and a file in which little is alike must
-- not fill the memory with sorts.
local MOST_VALUES, MOST_BRANCHES, MOST_MEMBERS = 200, 50000, 32
local FLOAT, END, WIDTH, MODEL = {}, {}, {}, {}

---The sorts of entry that have been met, as a trie of fields and values.
---@class tickwood.Sorts
---@field root table
---@field size integer
---@field fields table<string, integer>
local Sorts = {}
Sorts.__index = Sorts

---@param is_imported boolean whether the entries carry their places
---@return tickwood.Sorts
function alike.new(is_imported)
  local fields = is_imported and IMPORTED_FIELDS or FIELDS
  return setmetatable({ root = {}, size = 0, fields = fields }, Sorts)
end

-- It leads nowhere, and stands for every branch that was not grown.
local FULL = {}

local function grow(sorts, at, key, field)
  local width = at[WIDTH] or 0
  if at == FULL or sorts.size > MOST_BRANCHES or width > MOST_VALUES and field ~= "leaf" then
    return FULL
  end
  local branch = {}
  at[key], at[WIDTH], sorts.size = branch, width + 1, sorts.size + 1
  return branch
end

local function follow(sorts, at, value, may_nest)
  local value_type = type(value)
  if value_type == "number" then
    -- As keys, NaN is refused, -0.0 is 0, and 1.0 is 1.
    if value ~= value or value == 0 and 1 / value < 0 then
      return FULL
    elseif number_type and number_type(value) == "float" then
      at = at[FLOAT] or grow(sorts, at, FLOAT)
    end
  elseif value_type == "table" and may_nest and select(2, values.unread(value)) == nil then
    local count = 0
    for key, item in next, value do
      count = count + 1
      at = follow(sorts, at[key] or grow(sorts, at, key), item, false)
      if at == FULL or count > MOST_MEMBERS then
        return FULL
      end
    end
    -- The metatable tells an empty list from an empty object.
    value = getmetatable(value) or END
  elseif value_type ~= "string" and value_type ~= "boolean" then
    return FULL
  end
  return at[value] or grow(sorts, at, value)
end

---The sort of an entry, if it is simple enough to have one.
---@param entry table
---@param count integer of its children
---@return table? sort
---@return tickwood.Model? model once one has been kept for it
function Sorts:find(entry, count)
  local at, fields = self.root, self.fields
  at = at[count] or grow(self, at, count)
  local type_name = entry.type
  -- A reader's entries have no other settings than these, so most need not be searched.
  if
    fields == IMPORTED_FIELDS
    and entry.where
    and not (entry.args or entry.ports or entry.input or entry.output or entry.child or entry.tree)
  then
    local name, leaf = entry.name, entry.leaf or END
    local form = (name and 1 or 0) + (entry.title and 2 or 0)
    at = at[form] or grow(self, at, form)
    at = at[type_name or END] or grow(self, at, type_name or END)
    at = name and find(name, "\0", 1, true) and FULL or at[leaf] or grow(self, at, leaf, "leaf")
    return at ~= FULL and at or nil, at[MODEL]
  end
  for field, value in next, entry do
    local rule = fields[field]
    at = at[field] or grow(self, at, field)
    if rule == TEXT then
      at = type(value) == "string" and not find(value, "\0", 1, true) and at or FULL
    elseif rule ~= ANY then
      if type(value) == "string" then
        at = at[value] or grow(self, at, value, field)
      else
        at = follow(self, at, value, rule == FLAT)
      end
    end
  end
  return at ~= FULL and at or nil, at[MODEL]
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

---A node like the model, with the entry's name and place. One that has no more settings than most
---fits a table of eight fields, and its `model` spares the compiler from reading them again.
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
    tick = from.tick,
    origin = from.origin,
    where = where,
    line = entry.line,
    model = from,
  }
  if entry.file_id then
    node.file_id = entry.file_id
  end
  if entry.title then
    node.title = entry.title
  end
  if model.is_parent then
    -- A parent gets the level that becoming a child would give it; see tickwood.tree.cycles.
    node.children, node.level = children or {}, 0
    for _, child in ipairs(children or node.children) do
      if rawget(child, "children") and not child.level then
        child.level = 0
      end
    end
  end
  for index = 1, #rest, 2 do
    node[rest[index]] = rest[index + 1]
  end
  return setmetatable(node, NODE)
end

return alike
