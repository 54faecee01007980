-- Makes agents, worlds and blackboards, after checking their options.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local observers = require("tickwood.run.observers")
local programs = require("tickwood.tree.programs")
blame.exempt()

local spawn = {}

---@class tickwood.SpawnOptions
---@field blackboard? table|tickwood.Blackboard initial values, or a Blackboard to share
---@field parent? tickwood.Blackboard to fall back on
---@field seed? integer
---@field name? string
---@field on_error? fun(agent: tickwood.Agent, message: string)
---@field shortcuts? boolean false walks the whole tree on every tick, to the same effect

---@class tickwood.WorldSpawnOptions: tickwood.SpawnOptions
---@field interval? number the seconds between its ticks

---@class tickwood.WorldOptions
---@field blackboard? table|tickwood.Blackboard every agent's parent
---@field seed? integer
---@field on_error? fun(agent: tickwood.Agent, message: string)

local WORLD_OPTIONS = { blackboard = "board_or_values", seed = "seed", on_error = "function" }
local AGENT_OPTIONS = {
  blackboard = "board_or_values",
  parent = "board",
  seed = "seed",
  name = "text",
  on_error = "function",
  shortcuts = "boolean",
  interval = "duration",
}

local function made(place, object, message)
  return object or blame.raise("%s: %s", place, message)
end

---@param node tickwood.Node
---@param actor any
---@param options? tickwood.SpawnOptions
---@param world? tickwood.World
---@return tickwood.Agent
function spawn.agent(node, actor, options, world)
  if type(options) ~= "nil" then
    options = arguments.options("Spawn", options, AGENT_OPTIONS)
    if options.interval and not world then
      blame.raise("Spawn: interval is for agents in a world; use world:Spawn(node, actor, options)")
    elseif options.parent and core.type(options.blackboard) == "blackboard" then
      blame.raise("Spawn: a shared Blackboard has its own parent; drop parent, or use SetParent")
    end
  end
  return observers.spawned(
    made("Spawn", core.spawn(programs.of(node), actor, options, world)),
    world
  )
end

---`world:Spawn`.
---@param world tickwood.World
---@param node tickwood.Node
---@param actor? any
---@param options? tickwood.WorldSpawnOptions
---@return tickwood.Agent
function spawn.in_world(world, node, actor, options, ...)
  if core.type(world) ~= "world" then
    blame.raise("Spawn: expected a world, got %s; write world:Spawn(node)", arguments.show(world))
  end
  arguments.no_more("Spawn", "world:Spawn(node, [actor], [options])", ...)
  return (spawn.agent(arguments.check("Spawn", "the tree", "node", node), actor, options, world))
end

---Makes a world, which ticks a crowd of agents in one call.
---@param options? tickwood.WorldOptions
---@return tickwood.World
function spawn.world(options, ...)
  arguments.no_more("World", "bt.World([options])", ...)
  return made("World", core.world(arguments.options("World", options, WORLD_OPTIONS)))
end

---Makes a blackboard.
---@param values? table<string, any>
---@param parent? tickwood.Blackboard
---@return tickwood.Blackboard
function spawn.blackboard(values, parent, ...)
  arguments.no_more("Blackboard", "bt.Blackboard([values], [parent])", ...)
  if type(values) ~= "nil" then
    arguments.check("Blackboard", "values", "values", values)
  end
  if type(parent) ~= "nil" then
    arguments.check("Blackboard", "parent", "board", parent)
  end
  return made("Blackboard", core.blackboard(values, parent))
end

-- The agent that a node keeps for itself, brought up to date with the tree.
local function kept_agent(node, actor)
  local program, agent = programs.of(node), node.kept
  if not agent or not agent:Alive() then
    -- There is none yet, or the user has destroyed it.
    agent = spawn.agent(node, actor)
  elseif core.own_program(agent) ~= program then
    agent:Reload(node)
  end
  node.kept = agent
  return agent
end

---`node:Agent()`.
---@param node tickwood.Node
---@return tickwood.Agent
function spawn.kept(node)
  return (kept_agent(node, nil))
end

---`node(actor, dt)`.
---@param node tickwood.Node
---@param actor any
---@param ... number dt
---@return boolean ok
---@return tickwood.Status status
function spawn.call(node, actor, ...)
  if select("#", ...) > 0 then
    arguments.check("calling a node", "dt", "duration", (...))
    arguments.no_more("calling a node", "node([actor], [dt])", select(2, ...))
  end
  local agent = kept_agent(node, actor)
  if not rawequal(agent.actor, actor) and not core.set_actor(agent, actor) then
    blame.raise("this node is running for another actor; give each its own with node:Spawn(actor)")
  end
  local status = agent:Tick(...)
  return status == "success", status
end

return spawn
