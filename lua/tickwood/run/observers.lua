-- Tells tools of each agent that is spawned, each traced tick and each error, as they happen.
local core = require("tickwood.core")

local observers = {}

---@class tickwood.Observer
---@field spawned? fun(self: any, agent: any, world: any)
---@field observe? fun(self: any, agent: any, world: any, cursor: integer, message: string?, node: integer?)

-- Weak, so that a tool that is dropped without being closed is still collected.
local listening = setmetatable({}, { __mode = "k" })

local function tell_all(...)
  for observer in next, listening do
    if observer.observe then
      observer:observe(...)
    end
  end
end

---`observe` is called inside the tick, before `on_error` and before a destroyed agent goes, with
---the cursor of the records that are new. It may look, and pause, and nothing else.
---@param observer tickwood.Observer
function observers.add(observer)
  core.observe(tell_all)
  listening[observer] = true
end

---@param observer tickwood.Observer
function observers.remove(observer)
  listening[observer] = nil
end

---@generic Agent
---@param agent Agent
---@param world any
---@return Agent
function observers.spawned(agent, world)
  for observer in next, listening do
    if observer.spawned then
      observer:spawned(agent, world)
    end
  end
  return agent
end

return observers
