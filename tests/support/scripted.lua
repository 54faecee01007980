-- Leaves that answer from a script and write down what happens to them, and a way to play a tree.
--
-- A log reads "a+ a a:success": a's start hook, a's tick, and a's stop hook with its outcome.
-- A script has a letter for each call: Running, Success, Failure, Error, or ! to raise. The last
-- letter repeats.
local bt = require("tickwood")
local spec = require("support.spec")

local scripted = {}

local ANSWERS = { R = bt.RUNNING, S = bt.SUCCESS, F = bt.FAILURE, E = bt.ERROR }

function scripted.actor()
  return { log = {}, calls = {} }
end

function scripted.note(actor, text)
  actor.log[#actor.log + 1] = text
end

-- Returns the log so far, and empties it.
function scripted.drain(actor)
  local text = table.concat(actor.log, " ")
  actor.log = {}
  return text
end

function scripted.answers(name, script)
  return function(actor)
    actor.calls[name] = (actor.calls[name] or 0) + 1
    scripted.note(actor, name)
    local index = math.min(actor.calls[name], #script)
    return ANSWERS[script:sub(index, index)] or error(name .. " broke")
  end
end

-- An action with hooks. `tick` is a script, or a function to call after logging.
function scripted.hooked(name, tick)
  return bt.Action(name, {
    start = function(actor)
      scripted.note(actor, name .. "+")
    end,
    tick = type(tick) == "string" and scripted.answers(name, tick) or function(actor, ...)
      scripted.note(actor, name)
      return tick(actor, ...)
    end,
    stop = function(actor, _, outcome)
      scripted.note(actor, name .. ":" .. outcome)
    end,
  })
end

-- An action without hooks.
function scripted.plain(name, script)
  return bt.Action(name, scripted.answers(name, script))
end

function scripted.condition(name, script)
  return bt.Condition(name, scripted.answers(name, script))
end

local function line(actor, status)
  local log = scripted.drain(actor)
  return log == "" and status or log .. " > " .. status
end

-- Steps of `play`.
function scripted.set(key, value)
  return function(agent)
    agent.blackboard:Set(key, value)
  end
end

function scripted.expect(key, value)
  return function(agent)
    spec.equal(agent.blackboard:Get(key), value, key)
  end
end

function scripted.send(event, payload)
  return function(agent)
    agent:Send(event, payload)
  end
end

-- Calls a method of the agent, and checks what it logs.
function scripted.call(method, expected)
  return function(agent, actor)
    agent[method](agent)
    spec.equal(scripted.drain(actor), expected or "", method)
  end
end

-- Plays a tree with and without shortcuts. A step is the line that a tick must give, such as
-- "a+ a > running"; or {dt, line}; or a function of the agent and the actor. Other entries are
-- options for Spawn.
function scripted.play(tree, steps)
  for _, shortcuts in ipairs({ false, true }) do
    local options, actor = { shortcuts = shortcuts }, scripted.actor()
    for key, value in pairs(steps) do
      if type(key) == "string" then
        options[key] = value
      end
    end
    local agent = tree:Spawn(actor, options)
    for index, step in ipairs(steps) do
      if type(step) == "function" then
        step(agent, actor)
      else
        local dt, expected = 1, step
        if type(step) == "table" then
          dt, expected = step[1], step[2]
        end
        local note = ("step %d, shortcuts %s"):format(index, tostring(shortcuts))
        spec.equal(line(actor, agent:Tick(dt)), expected, note)
      end
    end
  end
end

-- An `on_error` that logs "!" and keeps the message in the actor.
function scripted.on_error(agent, message)
  scripted.note(agent.actor, "!")
  agent.actor.message = message
end

return scripted
