-- Follows an agent's blackboard and its parents, as text. Level 0 is the agent's own.
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Boards
---@field agent any
---@field levels table<string, table>[] For each board, what was last seen under each key.
---@field count integer The number of keys on all of them.
local Boards = {}
Boards.__index = Boards

---@param agent any
---@return tickwood.debugger.Boards
function Boards.new(agent)
  return setmetatable({ agent = agent, levels = {}, count = 0 }, Boards)
end

local function compare(board, level, before, changes)
  local now, keys = {}, board and board:Keys() or {}
  for _, key in ipairs(keys) do
    local entry, text, exact = before[key], literal.show(board:Get(key))
    if not entry or entry.text ~= text then
      entry = { level = level, key = printable.line(key), text = text, exact = exact }
      changes[#changes + 1] = entry
    end
    now[key] = entry
  end
  for key, entry in pairs(before) do
    if not now[key] then
      changes[#changes + 1] = { level = level, key = entry.key }
    end
  end
  return now, #keys
end

---What has changed since the last call, or nil. A key that is gone has no `text`.
---@return table[]?
function Boards:changes()
  local changes, levels, total, board = {}, {}, 0, self.agent.blackboard
  while board or self.levels[#levels + 1] do
    local now, count = compare(board, #levels, self.levels[#levels + 1] or {}, changes)
    levels[#levels + 1], total = now, total + count
    board = board and board:Parent()
  end
  self.levels, self.count = levels, total
  return changes[1] and changes
end

---Every key, as of the last call of `changes`.
---@return table[]
function Boards:all()
  local entries = json.array()
  for _, level in ipairs(self.levels) do
    for _, entry in pairs(level) do
      entries[#entries + 1] = entry
    end
  end
  return entries
end

---Raises if `text` is no literal, if there is no such board, or if a watcher of the key does.
---@param level number
---@param shown string The key, as the page shows it.
---@param text string
function Boards:set(level, shown, text)
  local value, board, key = literal.parse(text), self.agent.blackboard, shown
  for _ = 1, level do
    board = board:Parent() or error("the agent has no such parent blackboard", 0)
  end
  for known, entry in pairs(self.levels[level + 1] or {}) do
    key = entry.key == shown and known or key
  end
  board:Set(key, value)
end

return Boards
