-- The agents of what is served, be that a world or a lone agent.
local core = require("tickwood.core")

local crowd = {}

---Whether an agent can still be asked about; one that a leaf has destroyed can until its tick ends.
---@param agent any
---@return boolean
function crowd.is_alive(agent)
  return (pcall(core.status, agent, 1))
end

---@param subject any
---@return boolean
function crowd.is_living_world(subject)
  return core.type(subject) == "world" and (pcall(core.frames, subject))
end

---@param subject any
---@return integer
function crowd.count(subject)
  return crowd.is_living_world(subject) and subject:Count() or crowd.is_alive(subject) and 1 or 0
end

---Calls `visit` for each agent; or for `count` of them, and returns the cursor if there are more.
---@param subject any
---@param visit fun(agent: any)
---@param cursor? integer
---@param count? integer
---@return integer?
function crowd.each(subject, visit, cursor, count)
  if crowd.is_living_world(subject) then
    return core.each_agent(subject, visit, cursor, count)
  elseif crowd.is_alive(subject) then
    visit(subject)
  end
  return nil
end

return crowd
