-- Pauses and steps the world or agent. The host's loop goes on: its ticks just do nothing.
local core = require("tickwood.core")

---@class tickwood.debugger.Control
---@field subject any
---@field holding boolean Whether the pause is ours to lift, and not the game's own.
---@field step_is_done? fun(): boolean
local Control = {}
Control.__index = Control

---@param subject any
---@return tickwood.debugger.Control
function Control.new(subject)
  return setmetatable({ subject = subject, holding = false }, Control)
end

---@return "running"|"paused"|"stepping"|"ended"
function Control:state()
  local alive, paused = pcall(core.paused, self.subject)
  if not alive then
    return "ended"
  end
  return paused and "paused" or self.step_is_done and "stepping" or "running"
end

function Control:pause()
  local state = self:state()
  if state ~= "ended" then
    self.subject:Pause()
  end
  self.holding = self.holding or state == "running"
  self.step_is_done = nil
end

function Control:resume()
  if self:state() ~= "ended" then
    self.subject:Resume()
  end
  self.holding, self.step_is_done = false, nil
end

---Runs until the watched agent has ticked, which with an interval takes several frames; or for
---one frame, if that agent is not going to tick.
---@param watch? tickwood.debugger.Watch
function Control:step(watch)
  local subject = self.subject
  local frames = core.type(subject) == "world" and core.frames(subject)
  if not frames and not watch then
    error("watch the agent before stepping it", 0)
  end
  self:pause()
  subject:Resume()
  local ticks = watch and watch.ticks
  self.step_is_done = function()
    if watch and not watch.gone and not core.paused(watch.agent) then
      return watch.ticks > ticks
    end
    return not frames or core.frames(subject) > frames
  end
end

---Ends a step that has run its course.
function Control:update()
  if self.step_is_done and self.step_is_done() then
    self:pause()
  end
end

---Leaves the game as it would be had no page come.
function Control:release()
  if self.holding then
    self:resume()
  elseif self.step_is_done then
    self:pause()
  end
end

return Control
