-- Starts and stops the traces that the debugger needs: a whole one for an agent that is watched, and
-- a short one for each agent of a tree that has a breakpoint for all. The game's own are left be.
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")

---@class tickwood.debugger.Traces
---@field own table<any, "whole"|"short"> By agent.
local Traces = {}
Traces.__index = Traces

-- A short trace need hold only the tick that sets a breakpoint off.
local RECORDS_PER_NODE, MORE_RECORDS = 6, 32

local sizes = setmetatable({}, { __mode = "k" })

---@return tickwood.debugger.Traces
function Traces.new()
  return setmetatable({ own = setmetatable({}, { __mode = "k" }) }, Traces)
end

---Whether the agent has a trace that the game started.
---@param agent any
---@return boolean
function Traces:is_borrowed(agent)
  return core.tracing(agent) and not self.own[agent]
end

---Starts an empty trace that keeps times.
---@param agent any
function Traces:start_whole(agent)
  core.trace(agent, { profile = true })
  self.own[agent] = "whole"
end

---Gives an agent that no page shows a short trace, or none.
---@param agent any
---@param wanted boolean
function Traces:set_short(agent, wanted)
  if not crowd.is_alive(agent) or self:is_borrowed(agent) then
    return
  elseif not wanted then
    self.own[agent] = nil
    core.trace(agent, false)
  elseif self.own[agent] ~= "short" or not core.tracing(agent) then
    local program = core.program(agent)
    sizes[program] = sizes[program] or #core.outline(program)
    core.trace(agent, { capacity = RECORDS_PER_NODE * sizes[program] + MORE_RECORDS })
    self.own[agent] = "short"
  end
end

function Traces:stop_all()
  for agent in pairs(self.own) do
    self:set_short(agent, false)
  end
end

return Traces
