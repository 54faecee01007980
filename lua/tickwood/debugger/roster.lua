-- Numbers the agents and searches them, a few in each frame, so that a crowd causes no stutter.
local Watch = require("tickwood.debugger.watch")
local core = require("tickwood.core")
local json = require("tickwood.json")
local outline = require("tickwood.inspect.outline")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Roster
---@field subject any
---@field numbers table<any, integer> In the order that agents were first seen.
---@field listed table<integer, any> The agents that a page may ask for, by number.
---@field titles table<table, string> By program.
---@field issued integer
local Roster = {}
Roster.__index = Roster

---@class tickwood.debugger.Search
---@field query string
---@field total integer How many agents there were when it began.
---@field pending? any[] Those agents, until all have been looked at.
---@field looked_at integer
---@field found any[]
---@field matches integer

local MAX_LISTED = 100
local MATCHED_A_POLL, COUNTED_A_POLL = 250, 2000

---@param subject any
---@return tickwood.debugger.Roster
function Roster.new(subject)
  return setmetatable({
    subject = subject,
    numbers = setmetatable({}, { __mode = "k" }),
    listed = setmetatable({}, { __mode = "v" }),
    titles = setmetatable({}, { __mode = "k" }),
    issued = 0,
  }, Roster)
end

---@return integer
function Roster:count()
  if core.type(self.subject) == "world" then
    return self.subject:Count()
  end
  return Watch.is_alive(self.subject) and 1 or 0
end

function Roster:number(agent)
  if not self.numbers[agent] then
    self.issued = self.issued + 1
    self.numbers[agent] = self.issued
  end
  return self.numbers[agent]
end

-- Unnamed decorators at the top, such as those that an import adds, do not tell trees apart.
local function title(root)
  local node = root
  while not node.name and #node.children == 1 do
    node = node.children[1]
  end
  return outline.describe(node.name and node or root).label
end

---@param agent any
---@return integer number, string name, string tree
function Roster:identify(agent)
  local number, program, actor = self:number(agent), core.program(agent), agent.actor
  self.titles[program] = self.titles[program] or title(program.root)
  local name = agent.name or type(actor) == "table" and rawget(actor, "name") or actor
  name = type(name) == "string" and printable.line(name) or "agent " .. number
  return number, name, self.titles[program]
end

---Begins to look for agents whose name or tree holds each word of the query.
---@param query string
---@return tickwood.debugger.Search
function Roster:search(query)
  local agents = core.type(self.subject) == "world" and self.subject:Agents() or { self.subject }
  local total = self:count()
  return { query = query, total = total, pending = agents, looked_at = 0, found = {}, matches = 0 }
end

local function holds_all(text, words)
  for _, word in ipairs(words) do
    if not text:find(word, 1, true) then
      return false
    end
  end
  return true
end

---Takes the search a little further; it is over when `pending` is nil.
---@param search tickwood.debugger.Search
function Roster:advance(search)
  local agents, words = search.pending or {}, {}
  for word in search.query:lower():gmatch("%S+") do
    words[#words + 1] = word
  end
  local share = words[1] and MATCHED_A_POLL or COUNTED_A_POLL
  local last = math.min(search.looked_at + share, #agents)
  for index = search.looked_at + 1, last do
    local agent, fits, exact = agents[index], true, false
    self:number(agent)
    if words[1] then
      local alive, _, name, tree = pcall(self.identify, self, agent)
      fits, exact = alive and holds_all((name .. " " .. tree):lower(), words), name == search.query
    end
    if fits then
      search.matches = search.matches + 1
      -- An exact name goes first, or "guard 1" might be lost among "guard 21" and its like.
      table.insert(search.found, exact and 1 or #search.found + 1, agent)
      search.found[MAX_LISTED + 1] = nil
    end
  end
  search.looked_at, search.pending = last, last < #agents and agents or nil
end

---The message that lists what a search has found, with the agents' present statuses.
---@param search tickwood.debugger.Search
---@return table
function Roster:message(search)
  local rows = json.array()
  for _, agent in ipairs(search.found) do
    if Watch.is_alive(agent) then
      local number, name, tree = self:identify(agent)
      self.listed[number] = agent
      rows[#rows + 1] = { id = number, name = name, tree = tree, status = core.status(agent, 1) }
    end
  end
  return { type = "agents", agents = rows, matches = search.matches, total = search.total }
end

---@param number number
---@return any
function Roster:find(number)
  local agent = self.listed[number]
  return Watch.is_alive(agent) and agent or error("that agent is gone", 0)
end

return Roster
