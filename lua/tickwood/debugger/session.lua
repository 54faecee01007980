-- The open pages, and one frame's work for them.
local Breakpoints = require("tickwood.debugger.breakpoints")
local Control = require("tickwood.debugger.control")
local Notices = require("tickwood.debugger.notices")
local Page = require("tickwood.debugger.page")
local Roster = require("tickwood.debugger.roster")
local Survey = require("tickwood.debugger.survey")
local Tracker = require("tickwood.debugger.tracker")
local clock = require("tickwood.http").now
local commands = require("tickwood.debugger.commands")
local observers = require("tickwood.run.observers")

---@class tickwood.debugger.Session
---@field http any
---@field subject any
---@field run string Tells this run of the game from others at the same address.
---@field control tickwood.debugger.Control
---@field roster tickwood.debugger.Roster
---@field survey tickwood.debugger.Survey
---@field breakpoints tickwood.debugger.Breakpoints
---@field notices tickwood.debugger.Notices
---@field tracker tickwood.debugger.Tracker
---@field pages table<integer, tickwood.debugger.Page> By stream.
---@field restored table<string, true> The earlier runs whose breakpoints a page has brought.
---@field attended boolean Whether a page is open, or was a moment ago.
---@field attended_at number
---@field reload_seconds number How long that moment is.
---@field flushes integer How many more there may be before the next poll.
---@field recording? {name: string, text: string} A file that pages open in place of the game.
---@field editor? tickwood.editor.Editor
local Session = {}
Session.__index = Session

-- A page that is reloaded is back within this time, and must find the game as it left it.
local RELOAD_SECONDS = 3
local FLUSHES_A_POLL = 4

---@param http any
---@param subject any
---@return tickwood.debugger.Session
function Session.new(http, subject)
  local roster = Roster.new(subject)
  local self = setmetatable({
    http = http,
    subject = subject,
    run = ("%.6f"):format(clock()),
    control = Control.new(subject),
    roster = roster,
    survey = Survey.new(subject, roster),
    breakpoints = Breakpoints.new(roster),
    notices = Notices.new(),
    pages = {},
    restored = {},
    attended = false,
    attended_at = -math.huge,
    reload_seconds = RELOAD_SECONDS,
    flushes = 0,
  }, Session)
  self.tracker = Tracker.new(self)
  observers.add(self.tracker)
  return self
end

---@param page tickwood.debugger.Page
---@param agent any
function Session:show(page, agent)
  page:show(self.tracker:watch(agent))
end

---Sends what is waiting now, from inside a tick whose error may be about to end the game.
function Session:flush()
  if self.flushes > 0 and next(self.pages) then
    self.flushes = self.flushes - 1
    for _, page in pairs(self.pages) do
      page:send_notices()
    end
    self.http:poll()
  end
end

function Session:receive()
  for kind, subject in self.http.next, self.http do
    if kind == "opened" then
      self.pages[subject] = Page.new(self, subject)
    elseif kind == "closed" then
      self.pages[subject] = nil
    else
      self.http:answer(commands.run(self, subject))
    end
  end
end

function Session:note_attendance(now)
  self.attended_at = next(self.pages) and now or self.attended_at
  local attended = now < self.attended_at + self.reload_seconds
  if attended ~= self.attended then
    self.attended = attended
    self.tracker:arm_all()
  end
  if not attended then
    self.control:release()
  end
end

---@param seconds? number
function Session:poll(seconds)
  self.flushes = 0
  self.http:poll(seconds)
  local now = clock()
  self.control:update(now)
  self:receive()
  self:note_attendance(now)
  self.tracker:update(now)
  if next(self.pages) then
    local state, is_busy = self.control:state_to_show(now), false
    for _, page in pairs(self.pages) do
      is_busy = page:send_news(state, now) or is_busy
    end
    if not is_busy then
      self.survey:advance(now)
    end
    self.http:poll()
  end
  self.flushes = FLUSHES_A_POLL
end

function Session:close()
  observers.remove(self.tracker)
  self.tracker:close()
  if self.editor then
    self.editor:close()
  end
  self.control:release()
  -- The last ticks are still waiting to be sent.
  self.http:poll()
  self.http:close()
end

return Session
