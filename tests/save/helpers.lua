-- What the tests of reloads and saves share.
local bt = require("tickwood")
local spec = require("support.spec")

local helpers = {}

-- An Action that runs until the blackboard has its name, and logs each hook to the actor, a list.
-- `version` tells one tree's functions from another's. `extra` replaces hooks; false removes one.
function helpers.task(name, version, extra)
  local label = name .. (version or "")
  local hooks = {
    start = function(log)
      log[#log + 1] = "start " .. label
      return label .. " state"
    end,
    tick = function(log, bb)
      log[#log + 1] = "tick " .. label
      return bb:Get(name) or bt.RUNNING
    end,
    stop = function(log, _, outcome)
      log[#log + 1] = ("stop %s %s"):format(label, outcome)
    end,
  }
  for hook, fn in pairs(extra or {}) do
    hooks[hook] = fn or nil
  end
  return bt.Action(name, hooks)
end

function helpers.mark(name)
  return bt.Do(name, function(log)
    log[#log + 1] = name
  end)
end

-- Empties the agent's log, and returns what it held.
function helpers.drain(agent)
  local log = agent.actor
  local text = table.concat(log, ", ")
  for index = #log, 1, -1 do
    log[index] = nil
  end
  return text
end

function helpers.expect(agent, text)
  spec.equal(helpers.drain(agent), text)
end

-- An agent that has been ticked once, with an empty log.
function helpers.started(tree, options)
  local agent = tree:Spawn({}, options)
  agent:Tick()
  helpers.drain(agent)
  return agent
end

local Entity, entities = {}, {}

-- The game's one entity with this number.
function helpers.entity(id)
  entities[id] = entities[id] or setmetatable({ id = id }, Entity)
  return entities[id]
end

helpers.codec = {
  encode = function(entity)
    return { entity = entity.id }
  end,
  decode = function(data)
    return helpers.entity(data.entity)
  end,
}

return helpers
