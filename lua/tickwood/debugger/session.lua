-- The open pages and the agents that they watch, and one frame's work for them.
local Control = require("tickwood.debugger.control")
local Page = require("tickwood.debugger.page")
local Roster = require("tickwood.debugger.roster")
local Watch = require("tickwood.debugger.watch")
local commands = require("tickwood.debugger.commands")
local clock = require("tickwood.http").now

---@class tickwood.debugger.Session
---@field http any
---@field control tickwood.debugger.Control
---@field roster tickwood.debugger.Roster
---@field pages table<integer, tickwood.debugger.Page> By stream.
---@field watches table<any, tickwood.debugger.Watch> By agent.
---@field editor? tickwood.editor.Editor
local Session = {}
Session.__index = Session

---@param http any
---@param subject any
---@return tickwood.debugger.Session
function Session.new(http, subject)
  local control, roster = Control.new(subject), Roster.new(subject)
  local self = { http = http, control = control, roster = roster, pages = {}, watches = {} }
  return setmetatable(self, Session)
end

---@param page tickwood.debugger.Page
---@param agent any
function Session:watch(page, agent)
  self.watches[agent] = self.watches[agent] or Watch.new(agent)
  local id, name = self.roster:identify(agent)
  page:show(self.watches[agent], id, name)
end

function Session:update_watch(watch, now)
  local wanted, ready = false, false
  for _, page in pairs(self.pages) do
    if page.watch == watch then
      wanted, ready = true, ready or page:is_ready()
    end
  end
  if not wanted or not Watch.is_alive(watch.agent) then
    self.watches[watch.agent] = nil
    return watch:release()
  end

  local frames, outdated, hit = {}, false, false
  local state = self.control:state()
  if ready or state == "stepping" or watch.breakpoints:any() then
    frames, outdated, hit = watch:update(now, state ~= "running")
  end
  if hit then
    self.control:pause()
  end
  for _, page in pairs(self.pages) do
    if page.watch == watch then
      page:send_frames(frames, outdated)
    end
  end
end

function Session:receive()
  for kind, subject in self.http.next, self.http do
    if kind == "opened" then
      self.pages[subject] = Page.new(self.http, subject)
    elseif kind == "closed" then
      self.pages[subject] = nil
    else
      self.http:answer(commands.run(self, subject))
    end
  end
end

---@param seconds? number
function Session:poll(seconds)
  self.http:poll(seconds)
  -- Ticks come before commands, or one that has already happened would end a step or hit a
  -- breakpoint that is only now asked for.
  local now = clock()
  for _, watch in pairs(self.watches) do
    self:update_watch(watch, now)
  end
  self.control:update()
  self:receive()

  if next(self.pages) == nil then
    return self.control:release()
  end
  local state = self.control:state()
  for _, page in pairs(self.pages) do
    page:send_news(self.roster, state, now)
  end
  self.http:poll()
end

function Session:close()
  for _, watch in pairs(self.watches) do
    watch:release()
  end
  if self.editor then
    self.editor:close()
  end
  self.control:release()
  self.http:close()
end

return Session
