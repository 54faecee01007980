-- One open page, and what it has been told. A page that falls behind is told nothing until it
-- has caught up, and then the present state, so nothing piles up for it.
local Search = require("tickwood.debugger.search")
local core = require("tickwood.core")
local json = require("tickwood.json")

---@class tickwood.debugger.Page
---@field session tickwood.debugger.Session
---@field stream integer
---@field told table<string, any> For each topic, the version that it has.
---@field search tickwood.debugger.Search
---@field from integer How many of the agents found it has scrolled past.
---@field seeking? tickwood.debugger.Search For the agent that it showed in the game's last run.
---@field refresh_due number
---@field watch? tickwood.debugger.Watch
---@field behind boolean Whether it has missed frames.
local Page = {}
Page.__index = Page

local MAX_BACKLOG = 256 * 1024
local REFRESH_SECONDS = 0.5

---@param session tickwood.debugger.Session
---@param stream integer
---@return tickwood.debugger.Page
function Page.new(session, stream)
  local self = setmetatable({ session = session, stream = stream, told = {}, behind = false }, Page)
  local recording = session.recording and session.recording.name
  self:send({
    type = "hello",
    page = stream,
    run = session.run,
    recording = recording,
    editable = session.editor and true,
  })
  self:list("", 0)
  return self
end

---@param message table|string
function Page:send(message)
  self.session.http:send(self.stream, type(message) == "table" and json.encode(message) or message)
end

---@return boolean
function Page:is_ready()
  return self.session.http:backlog(self.stream) <= MAX_BACKLOG
end

-- Whether the page has yet to hear of this version of a topic, which the caller then tells it.
function Page:lacks(topic, version)
  local lacked = self.told[topic] ~= version
  self.told[topic] = version
  return lacked
end

-- Sends a message, unless it is what the page last heard on that topic.
function Page:tell(topic, message)
  local line = type(message) == "table" and json.encode(message) or message
  if self:lacks(topic, line) then
    self:send(line)
  end
end

---@param query string
---@param from integer
---@param folds? table<string, string>
function Page:list(query, from, folds)
  if not self.search or self.search.query ~= query then
    self.search = Search.new(self.session.roster, query, folds)
  end
  self.from, self.refresh_due = from, 0
end

---@param watch tickwood.debugger.Watch
function Page:show(watch)
  local id, name = self.session.roster:identify(watch.agent)
  self.watch, self.behind, self.seeking, self.refresh_due = watch, false, nil, 0
  self.told.breakpoints, self.told.profile, self.told.tree = nil, nil, watch.tree
  self:send({ type = "watching", id = id, name = name })
  self:send(watch:keyframe({ outline = true, latest = true }))
end

---Sends the agent's whole state, as its frames do not tell all.
function Page:send_keyframe()
  local watch = self.watch --[[@as tickwood.debugger.Watch]]
  if not self:is_ready() then
    self.behind = true
    return
  end
  local has_outline = self:lacks("tree", watch.tree)
  self:send(
    watch:keyframe({ outline = has_outline, latest = has_outline or self.behind, gap = self.behind })
  )
  self.behind, self.told.breakpoints = false, nil
end

---@param frame string
function Page:send_frame(frame)
  self.behind = self.behind or not self:is_ready()
  if self.behind then
    return
  elseif self.told.tree ~= self.watch.tree then
    self:send_keyframe()
  else
    self:send(frame)
  end
end

---@param refresh? boolean Whether to send what is not urgent too.
function Page:send_notices(refresh)
  local notices = self.session.notices
  if self:lacks("news", notices.news) or refresh and self.told.notices ~= notices.version then
    self.told.notices = notices.version
    self:send(notices:message())
  end
end

function Page:send_breakpoints()
  local session = self.session
  if self:lacks("breakpoints", session.breakpoints.version) then
    self:send(session.breakpoints:message(self.watch))
  end
end

function Page:send_state(state)
  local watch = self.watch
  local agent_paused = watch ~= nil and core.paused(watch.agent)
  local changed = self:lacks("state", state)
  if self:lacks("agent_paused", agent_paused) or changed then
    self:send({ type = "state", state = state, agent_paused = agent_paused })
  end
end

function Page:send_agents(now, refresh)
  local seeking = self.seeking
  if seeking and seeking:advance(now, refresh) and seeking.found.exact[1] then
    self.session:show(self, seeking.found.exact[1])
  end
  if self.search:advance(now, refresh) or refresh and self.search.found then
    self:tell("agents", self.search:message(self.from))
  end
end

-- A census looks at every agent, so it has a poll to itself: the one after a refresh.
function Page:needs_census(state, refresh)
  local watch = self.watch
  if not watch or self.behind then
    return false
  end
  return not refresh and self:lacks("census_due", self.refresh_due)
    or state == "paused" and self:lacks("census_of", watch.changes)
end

---Tells the page what is new, other than frames.
---@param state string
---@param now number
---@return boolean is_busy Whether that was work enough for one poll.
function Page:send_news(state, now)
  if not self:is_ready() then
    return false
  end
  local session, refresh = self.session, now >= self.refresh_due
  if refresh then
    self.refresh_due = now + REFRESH_SECONDS
    self:send('{"type":"pulse"}')
  end
  local takes_census = self:needs_census(state, refresh)
  if refresh or not takes_census then
    self:send_agents(now, refresh)
  end
  self:send_state(state)
  self:send_notices(refresh)
  self:tell("problems", session.survey.problems)

  self:send_breakpoints()
  local watch = self.watch
  if watch and not self.behind then
    if (refresh or state == "paused") and self:lacks("profile", watch.changes) then
      self:send(watch:profile())
    end
    if takes_census then
      self:tell("census", session.survey:census_of(watch))
    end
  end
  return takes_census and not refresh
end

return Page
