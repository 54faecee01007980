-- Looks for the agents whose name or tree holds each word of a query, a few in each frame, so that a
-- crowd causes no stutter. It looks again now and then, since agents come and go.
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")
local json = require("tickwood.json")

---@class tickwood.debugger.Findings
---@field exact any[] The agents whose name is the query. They go first, or "guard 1" might be lost
---among "guard 21" and its like.
---@field others any[]
---@field total integer How many agents there were.

---@class tickwood.debugger.Search
---@field roster tickwood.debugger.Roster
---@field query string
---@field words string[]
---@field folds table<string, string>
---@field found? tickwood.debugger.Findings Those of the last whole look.
---@field finding? tickwood.debugger.Findings
---@field cursor? integer
---@field due number
---@field visit function
local Search = {}
Search.__index = Search

local MOST_LISTED, AGAIN_SECONDS = 100, 5
local MATCHED_A_POLL, COUNTED_A_POLL = 150, 600

function Search:fold(text)
  return (text:lower():gsub("[\194-\244][\128-\191]*", self.folds))
end

function Search:holds_all(name, tree)
  for _, word in ipairs(self.words) do
    if not name:find(word, 1, true) and not tree:find(word, 1, true) then
      return false
    end
  end
  return true
end

function Search:look_at(agent)
  local list = self.finding.others
  self.roster:number(agent)
  if self.words[1] then
    local name, tree = self.roster:names(agent)
    name = self:fold(name)
    if name == self.query then
      list = self.finding.exact
    elseif not self:holds_all(name, self:fold(tree)) then
      return
    end
  end
  list[#list + 1] = agent
end

---@param roster tickwood.debugger.Roster
---@param query string
---@param folds? table<string, string> What each letter beyond ASCII counts as; the page knows.
---@return tickwood.debugger.Search
function Search.new(roster, query, folds)
  local self = setmetatable({ roster = roster, words = {}, folds = folds or {}, due = 0 }, Search)
  self.query = self:fold(query)
  for word in self.query:gmatch("[^ \t]+") do
    self.words[#self.words + 1] = word
  end
  self.visit = function(agent)
    self:look_at(agent)
  end
  return self
end

---Takes the search a little further. Returns whether it has just finished a look.
---@param now number
---@param recount boolean Whether to look again if the number of agents has changed.
---@return boolean
function Search:advance(now, recount)
  local subject = self.roster.subject
  if not self.finding then
    if now < self.due and not (recount and self.found.total ~= crowd.count(subject)) then
      return false
    end
    self.finding = { exact = {}, others = {}, total = crowd.count(subject) }
  end
  local share = self.words[1] and MATCHED_A_POLL or COUNTED_A_POLL
  self.cursor = crowd.each(subject, self.visit, self.cursor, share)
  if not self.cursor then
    self.found, self.finding, self.due = self.finding, nil, now + AGAIN_SECONDS
  end
  return not self.cursor
end

---The message that lists what was found, after the first `from`, with the present statuses.
---@param from integer
---@return table
function Search:message(from)
  local rows, exact, others = json.array(), self.found.exact, self.found.others
  local matches = #exact + #others
  for index = from + 1, math.min(from + MOST_LISTED, matches) do
    local agent = exact[index] or others[index - #exact]
    if crowd.is_alive(agent) then
      local number, name, tree = self.roster:identify(agent)
      rows[#rows + 1] = { id = number, name = name, tree = tree, status = core.status(agent, 1) }
    else
      self.due = 0
    end
  end
  local total = math.max(self.found.total, matches)
  return {
    type = "agents",
    agents = rows,
    from = from,
    query = self.query,
    matches = matches,
    total = total,
  }
end

return Search
