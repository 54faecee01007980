-- Follows the agents that pages show or that have breakpoints. It hears of each of their ticks as it
-- ends, so it can pause before the next, and sees the last tick of an agent that is destroyed.
local Traces = require("tickwood.debugger.traces")
local Watch = require("tickwood.debugger.watch")
local clock = require("tickwood.http").now
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")
local printable = require("tickwood.base.printable")
local wire = require("tickwood.debugger.wire")

---@class tickwood.debugger.Tracker: tickwood.Observer
---@field session tickwood.debugger.Session
---@field traces tickwood.debugger.Traces
---@field watches table<any, tickwood.debugger.Watch> By agent.
---@field programs table<any, table> What each agent with a short trace ran when it was last seen.
---@field armed_for_all boolean Whether any agent may need a trace for a breakpoint.
---@field cursor? integer Of the round that looks for agents which have been reloaded into a tree.
---@field arm_one function
local Tracker = {}
Tracker.__index = Tracker

local ARMED_A_POLL = 200

---@param session tickwood.debugger.Session
---@return tickwood.debugger.Tracker
function Tracker.new(session)
  local self = setmetatable({
    session = session,
    traces = Traces.new(),
    watches = {},
    programs = setmetatable({}, { __mode = "kv" }),
    armed_for_all = false,
  }, Tracker)
  self.arm_one = function(agent)
    self:arm(agent)
  end
  return self
end

---@param agent any
---@return tickwood.debugger.Watch
function Tracker:watch(agent)
  if not self.watches[agent] then
    self:follow_program(agent)
    self.watches[agent] = Watch.new(agent, self.traces)
  end
  return self.watches[agent]
end

---Takes the agent's breakpoints, and its watch, into the tree that it runs now.
---@param agent any
function Tracker:follow_program(agent)
  local watch, program = self.watches[agent], core.own_program(agent)
  local old = watch and watch.own_program or self.programs[agent]
  if old and old ~= program then
    self.programs[agent] = program
    self.session.breakpoints:follow(agent, old, program)
  end
  if watch then
    watch:follow_tree()
  end
end

-- Gives an agent that is not watched the trace that the breakpoints need of it, if any.
function Tracker:arm(agent)
  local breakpoints = self.session.breakpoints
  breakpoints:offer(agent)
  if breakpoints:any_for(agent) then
    self:watch(agent)
  elseif not self.watches[agent] then
    self:follow_program(agent)
    local program = core.own_program(agent)
    local wanted = self.session.attended and breakpoints:any_for_all(program)
    self.programs[agent] = wanted and program or nil
    self.traces:set_short(agent, wanted)
  end
end

function Tracker:may_need_any()
  local breakpoints = self.session.breakpoints
  return self.session.attended and (breakpoints:any_for_all() or breakpoints:any_waiting())
end

---Suits every agent's trace to the breakpoints for all, which have changed.
function Tracker:arm_all()
  local any = self:may_need_any()
  if any or self.armed_for_all then
    crowd.each(self.session.subject, self.arm_one)
  end
  self.armed_for_all = any
end

function Tracker:spawned(agent, world)
  if self.armed_for_all and world == self.session.subject then
    self:arm(agent)
  end
end

function Tracker:note_error(agent, message, node)
  local session, path = self.session, printable.line(core.path(core.program(agent), node))
  local notice, is_new = session.notices:add("error", message, path)
  if is_new then
    notice.node, notice.agent, notice.name = node, session.roster:identify(agent)
  end
  return is_new
end

function Tracker:record(watch, cursor, hit, message)
  local control = self.session.control
  local exact = hit ~= nil or message ~= nil or control.steps > 0
  local frame, is_tick = watch:frame(cursor, clock(), exact, hit, message)
  for _, page in pairs(self.session.pages) do
    if page.watch == watch then
      page:send_frame(frame)
    end
  end
  if is_tick then
    control:ticked(watch)
  end
end

-- The first breakpoint of a frame brings every page to its agent.
function Tracker:stop_at(agent, hit, message)
  local session, watch = self.session, self.watches[agent]
  if not watch then
    watch = self:watch(agent)
    watch.hit, watch.error = hit, message and wire.text(message)
  end
  session.control:pause()
  for _, page in pairs(session.pages) do
    if page.watch ~= watch then
      page:show(watch)
    end
  end
end

function Tracker:observe(agent, world, cursor, message, node)
  local session = self.session
  if world ~= session.subject and agent ~= session.subject then
    return
  end
  local is_new = message and self:note_error(agent, message, node)
  local watch, hit = self.watches[agent], nil
  if watch or self.programs[agent] then
    self:follow_program(agent)
    local may_stop = session.attended and not core.paused(session.subject)
    hit = may_stop and session.breakpoints:hit(agent, cursor) or nil
  end
  if watch then
    self:record(watch, cursor, hit, message)
  end
  if hit then
    self:stop_at(agent, hit, message)
  end
  if is_new or message and watch then
    session:flush()
  end
end

function Tracker:drop(watch)
  local agent = watch.agent
  self.watches[agent], watch.gone = nil, true
  for _, page in pairs(self.session.pages) do
    if page.watch == watch then
      page.watch = nil
      page:send({ type = "gone" })
    end
  end
  if crowd.is_alive(agent) then
    self:arm(agent)
  end
end

function Tracker:update_watch(watch, now)
  local session, shown = self.session, false
  if not crowd.is_alive(watch.agent) then
    return self:drop(watch)
  end
  self:follow_program(watch.agent)
  local frame, outdated = watch:board_frame(now), watch:is_outdated()
  for _, page in pairs(session.pages) do
    if page.watch == watch then
      shown = true
      if outdated or page.behind or page.told.tree ~= watch.tree then
        page:send_keyframe()
      elseif frame then
        page:send_frame(frame)
      end
    end
  end
  -- While a page reloads there is none, and the agent's last tick should be there when it is back.
  local awaited = session.attended and next(session.pages) == nil
  if not (shown or awaited or session.breakpoints:any_for(watch.agent)) then
    self:drop(watch)
  end
end

---What happens between ticks.
---@param now number
function Tracker:update(now)
  local session = self.session
  for _, watch in pairs(self.watches) do
    self:update_watch(watch, now)
  end
  if self.armed_for_all then
    self.cursor = crowd.each(session.subject, self.arm_one, self.cursor, ARMED_A_POLL)
  end
  session.breakpoints:prune(session.subject, session.notices)
  if self.armed_for_all and not self:may_need_any() then
    self:arm_all()
  end
end

---Leaves the agents as they were found.
function Tracker:close()
  self.traces:stop_all()
  self.watches = {}
end

return Tracker
