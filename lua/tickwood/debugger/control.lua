-- Pauses and steps the world or agent. The host's loop goes on: its ticks just do nothing.
local core = require("tickwood.core")

---@class tickwood.debugger.Control
---@field subject any
---@field holding boolean Whether the pause is ours to lift, and not the game's own.
---@field steps integer How many are still to be taken.
---@field stepped? tickwood.debugger.Watch Whose ticks they are.
---@field progress number The subject's frames or time, when they were last looked at.
---@field progressed_at number
local Control = {}
Control.__index = Control

local IDLE_SECONDS = 2

---@param subject any
---@return tickwood.debugger.Control
function Control.new(subject)
  local self = { subject = subject, holding = false, steps = 0, progress = -1, progressed_at = 0 }
  return setmetatable(self, Control)
end

---@return "running"|"paused"|"stepping"|"ended"
function Control:state()
  local alive, paused = pcall(core.paused, self.subject)
  if not alive then
    return "ended"
  end
  return paused and "paused" or self.steps > 0 and "stepping" or "running"
end

---As `state`, but "idle" if it has been free to run for a while, and has not.
---@param now number
---@return string
function Control:state_to_show(now)
  local state = self:state()
  return state == "running" and now > self.progressed_at + IDLE_SECONDS and "idle" or state
end

function Control:pause()
  local state = self:state()
  if state ~= "ended" then
    self.subject:Pause()
  end
  self.holding = self.holding or state == "running"
  self.steps, self.stepped = 0, nil
end

function Control:resume()
  if self:state() ~= "ended" then
    self.subject:Resume()
  end
  self.holding, self.steps, self.stepped = false, 0, nil
end

---Runs until the watched agent has ticked, which with an interval takes several frames; or for
---one frame, if that agent is not going to tick. A step that is asked for during one follows it.
---@param watch? tickwood.debugger.Watch
function Control:step(watch)
  if not watch and core.type(self.subject) ~= "world" then
    error("watch the agent before stepping it", 0)
  end
  local queued = self:state() == "stepping" and self.steps or 0
  self:pause()
  self.subject:Resume()
  self.steps, self.stepped = queued + 1, watch
end

function Control:count_step()
  if self.steps == 1 then
    self:pause()
  else
    self.steps = self.steps - 1
  end
end

---Called inside the agent's tick, so that a game which ticks several times for each Poll stops.
---@param watch tickwood.debugger.Watch
function Control:ticked(watch)
  if self.stepped == watch then
    self:count_step()
  end
end

---Notes whether the game goes on, and ends a step that no tick is going to.
---@param now number
function Control:update(now)
  local state, subject, watch = self:state(), self.subject, self.stepped
  if state == "ended" then
    return
  end
  local progress = core.type(subject) == "world" and core.frames(subject) or subject:Time()
  local unticked = not watch or watch.gone or core.paused(watch.agent)
  if state == "stepping" and unticked and progress ~= self.progress then
    self:count_step()
  end
  if progress ~= self.progress or state ~= "running" then
    self.progress, self.progressed_at = progress, now
  end
end

---Leaves the game as it would be had no page come.
function Control:release()
  if self.holding then
    self:resume()
  elseif self.steps > 0 then
    self:pause()
  end
end

return Control
