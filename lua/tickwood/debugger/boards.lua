-- Follows an agent's blackboard, its parents and its Scopes, as text. Level 0 is the agent's own.
local Tables = require("tickwood.debugger.tables")
local core = require("tickwood.core")
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Boards
---@field agent any
---@field scopes integer[]
---@field known table<integer, table<string, table>> What was last seen under each key: by level,
---and for a Scope by its node's number made negative.
---@field tables tickwood.debugger.Tables
---@field count integer The number of boards and keys.
---@field pass integer Counts the readings.
local Boards = {}
Boards.__index = Boards

-- These cover all that `literal.show` looks at.
local DEPTH, ITEMS, PAIRS = 2, 12, 25

local NONE = {}
local number_type = rawget(math, "type") or type

---@param agent any
---@param scopes integer[]
---@return tickwood.debugger.Boards
function Boards.new(agent, scopes)
  local self = { agent = agent, scopes = scopes, known = {}, count = 0, pass = 0 }
  self.tables = Tables.new()
  return setmetatable(self, Boards)
end

-- Lays what shows of a value out in `seen` from `at` on, and sets `seen.changed` if it differs from
-- what was there. So a value that stays the same makes no garbage, as its text would.
local function look_at(value, depth, seen, at)
  local before = seen[at]
  if
    not rawequal(before, value)
    or type(value) == "number" and number_type(before) ~= number_type(value)
  then
    seen[at], seen.changed = value, true
  end
  at = at + 1
  if type(value) ~= "table" then
    return at
  elseif depth == 0 then
    return look_at(next(value) == nil, 0, seen, at)
  end
  local items, count = 0, 0
  while items < ITEMS and rawget(value, items + 1) ~= nil do
    items = items + 1
    at = look_at(rawget(value, items), depth - 1, seen, at)
  end
  for key, item in next, value do
    count = count + 1
    if count > PAIRS then
      break
    elseif type(key) ~= "number" or key > items or key < 1 or key % 1 ~= 0 then
      at = look_at(item, depth - 1, seen, look_at(key, depth - 1, seen, at))
    end
  end
  return look_at(NONE, 0, seen, at)
end

local function entry_of(place, key, seen)
  local entry = { level = math.max(place, 0), scope = place < 0 and -place or nil }
  entry.key, entry.text, entry.exact, entry.table =
    printable.line(key), seen.text, seen.exact, seen.table
  return entry
end

local function added(changes, entry)
  changes = changes or {}
  changes[#changes + 1] = entry
  return changes
end

function Boards:compare(board, place, changes)
  local known, keys = self.known[place] or {}, board and board:Keys() or NONE
  for _, key in ipairs(keys) do
    local seen, value = known[key] or { changed = true }, board:Get(key)
    known[key], seen.pass = seen, self.pass
    look_at(value, DEPTH, seen, 1)
    local number = self.tables:reach(value)
    if seen.changed then
      local text, exact = literal.show(value)
      local differs = text ~= seen.text or number ~= seen.table
      seen.changed, seen.text, seen.exact, seen.table = false, text, exact, number
      changes = differs and added(changes, entry_of(place, key, seen)) or changes
    end
  end
  for key, seen in pairs(known) do
    if seen.pass ~= self.pass then
      known[key], changes = nil, added(changes, entry_of(place, key, NONE))
    end
  end
  self.known[place], self.count = board and known, self.count + #keys + 1
  return changes
end

---What has changed since the last call, or nil. A key that is gone has no `text`.
---@return table[]? keys, table[]? tables
function Boards:changes()
  local changes, level, board = nil, 0, self.agent.blackboard
  self.pass, self.count = self.pass + 1, 0
  while board or self.known[level] do
    changes = self:compare(board, level, changes)
    level, board = level + 1, board and board:Parent()
  end
  for _, node in ipairs(self.scopes) do
    changes = self:compare(core.scope(self.agent, node), -node, changes)
  end
  return changes, self.tables:changes()
end

---Every key and table, as of the last call of `changes`.
---@return table[] keys, table[]? tables
function Boards:all()
  local entries = json.array()
  for place, known in pairs(self.known) do
    for key, seen in pairs(known) do
      entries[#entries + 1] = entry_of(place, key, seen)
    end
  end
  return entries, self.tables:all()
end

---The board that the page means, and the key that it shows so. Raises if there is no such board.
---@param level integer
---@param scope integer?
---@param shown string
---@return tickwood.Blackboard, string
function Boards:locate(level, scope, shown)
  local board = self.agent.blackboard
  if scope then
    board = self.known[-scope] and core.scope(self.agent, scope)
      or error("the agent has no such Scope", 0)
  end
  for _ = 1, scope and 0 or level do
    board = board:Parent() or error("the agent has no such parent blackboard", 0)
  end
  for key in pairs(self.known[scope and -scope or level] or NONE) do
    if printable.line(key) == shown then
      return board, key
    end
  end
  return board, shown
end

return Boards
