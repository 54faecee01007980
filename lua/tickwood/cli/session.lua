-- One agent in a world of its own, set up from the command line.
local bt = require("tickwood")
local exit = require("tickwood.cli.exit")
local script = require("tickwood.cli.script")

---@class tickwood.Session
---@field world any
---@field agent any
---@field dt number
---@field ticks integer
---@field raised boolean Whether a node has raised an error.
---@field package events table[]
local Session = {}
Session.__index = Session

local COLORS = { always = true, never = false, auto = "auto" }

---@param subject any A node, an agent or a blackboard.
---@param settings table<string, any>
---@return string
function Session.drawing(subject, settings)
  return subject:Draw({ format = settings.format, color = COLORS[settings.color or "auto"] })
end

---@param path string
---@return any actor
---@return table? values For its blackboard.
function Session.read_actor(path)
  local actor, values = script.run(path, nil, {})
  if type(actor) == "function" then
    actor, values = actor()
  end
  if actor == nil then
    error(path .. " returned nothing; return the actor, or a function that makes it", 0)
  elseif values ~= nil and type(values) ~= "table" then
    error(path .. ": the result after the actor must be a table of blackboard values", 0)
  end
  return actor, values
end

---@param node tickwood.Node
---@param settings table<string, any>
---@return tickwood.Session
function Session.new(node, settings)
  local self = { dt = settings.dt or 1, ticks = 0, raised = false, events = settings.send or {} }
  local actor, values = {}, nil
  if settings.actor then
    actor, values = Session.read_actor(settings.actor)
  end
  local last_message
  local function on_error(_, message)
    self.raised = true
    -- A tree that goes on running raises the same error in every tick.
    if message ~= last_message then
      exit.warn(message)
    end
    last_message = message
  end
  self.world = bt.World()
  self.agent = self.world:Spawn(node, actor, {
    name = node.name,
    seed = settings.seed,
    blackboard = values,
    on_error = on_error,
  })
  for _, assignment in ipairs(settings.set or {}) do
    self.agent.blackboard:Set(assignment.key, assignment.value)
  end
  return setmetatable(self, Session)
end

---Whether the agent is still there: a leaf may destroy it.
---@return boolean
function Session:alive()
  return self.world:Count() > 0
end

---Runs one frame, and returns the agent's status.
---@return string
function Session:tick()
  self.ticks = self.ticks + 1
  for _, event in ipairs(self.events) do
    if event.tick == self.ticks then
      self.world:Send(event.name, event.payload)
    end
  end
  self.world:Tick(self.dt)
  return self:alive() and self.agent:Status() or bt.WAITING
end

---Stops what still runs. Returns whether the whole run was free of errors.
---@return boolean
function Session:close()
  self.agent:Destroy()
  return not self.raised
end

return Session
