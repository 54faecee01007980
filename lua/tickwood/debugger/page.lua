-- One open page, and what it has been told. A page that falls behind is told nothing until it
-- has caught up, and then the present state, so nothing piles up for it.
local json = require("tickwood.json")
local wire = require("tickwood.debugger.wire")

---@class tickwood.debugger.Page
---@field http any
---@field stream integer
---@field told table<string, any> For each topic, the version that it has.
---@field query string
---@field search? tickwood.debugger.Search
---@field search_due number
---@field refresh_due number
---@field watch? tickwood.debugger.Watch
---@field behind boolean Whether it has missed frames.
local Page = {}
Page.__index = Page

local MAX_BACKLOG = 256 * 1024
local REFRESH_SECONDS, SEARCH_SECONDS = 0.5, 5

---@param http any
---@param stream integer
---@return tickwood.debugger.Page
function Page.new(http, stream)
  local self = setmetatable({ http = http, stream = stream, told = {}, behind = false }, Page)
  self:send({ type = "hello", page = stream })
  self:look_for("")
  return self
end

---@param message table
function Page:send(message)
  self.http:send(self.stream, json.encode(message))
end

---@return boolean
function Page:is_ready()
  return self.http:backlog(self.stream) <= MAX_BACKLOG
end

-- Whether the page has yet to hear of this version of a topic, which the caller then tells it.
function Page:lacks(topic, version)
  local lacked = self.told[topic] ~= version
  self.told[topic] = version
  return lacked
end

---@param query string
function Page:look_for(query)
  self.query, self.search, self.search_due, self.refresh_due = query, nil, 0, 0
end

---@param watch tickwood.debugger.Watch
---@param id integer
---@param name string
function Page:show(watch, id, name)
  self.watch, self.behind = watch, true
  self.told = { agents = self.told.agents, state = self.told.state }
  self:send({ type = "watching", id = id, name = name })
end

function Page:send_frame(frame)
  frame.encoded = frame.encoded or wire.frame(frame)
  self.http:send(self.stream, frame.encoded)
  self.told.tick = frame == self.watch.latest and frame or self.told.tick
end

function Page:send_keyframe(gap, with_latest)
  local watch = self.watch --[[@as tickwood.debugger.Watch]]
  local frame = watch:keyframe(self:lacks("tree", watch.tree))
  frame.gap = gap or nil
  if with_latest and watch.latest and self:lacks("tick", watch.latest) then
    frame.records, frame.hit = watch.latest.records, watch.latest.hit
  end
  self:send_frame(frame)
end

---Passes on what `Watch:update` returned.
---@param frames table[]
---@param outdated boolean
function Page:send_frames(frames, outdated)
  if not self:is_ready() then
    self.behind = true
  elseif self.behind and self.told.tree then
    self.behind = false
    self:send_keyframe(true, true)
  else
    self.behind = false
    if self.told.tree ~= self.watch.tree then
      self:send_keyframe(false, #frames == 0)
      outdated = false
    end
    for _, frame in ipairs(frames) do
      self:send_frame(frame)
    end
    if outdated then
      self:send_keyframe(false, false)
    end
  end
end

function Page:send_agents(roster, now, refresh)
  local search = self.search
  local stale = refresh and search and not search.pending and search.total ~= roster:count()
  if stale or now >= self.search_due then
    search = roster:search(self.query)
    self.search, self.search_due = search, math.huge
  end
  ---@cast search tickwood.debugger.Search
  if search.pending then
    roster:advance(search)
    refresh = not search.pending
    self.search_due = refresh and now + SEARCH_SECONDS or math.huge
  end
  if refresh then
    local line = json.encode(roster:message(search))
    if self:lacks("agents", line) then
      self.http:send(self.stream, line)
    end
  end
end

---Tells the page what is new, other than frames.
---@param roster tickwood.debugger.Roster
---@param state string
---@param now number
function Page:send_news(roster, state, now)
  if not self:is_ready() then
    return
  end
  local refresh, watch = now >= self.refresh_due, self.watch
  self.refresh_due = refresh and now + REFRESH_SECONDS or self.refresh_due
  if self:lacks("state", state) then
    self:send({ type = "state", state = state })
  end
  self:send_agents(roster, now, refresh)
  if watch and watch.gone then
    self.watch = nil
    self:send({ type = "gone" })
  elseif watch and not self.behind then
    if self:lacks("breakpoints", watch.breakpoints.version) then
      self:send({ type = "breakpoints", breakpoints = watch.breakpoints:list() })
    end
    if (refresh or state == "paused") and self:lacks("profile", watch.cursor) then
      self:send({ type = "profile", rows = watch:profile(), timed = watch.timed })
    end
  end
end

return Page
