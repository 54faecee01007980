-- Moves agents to an edited tree while they run. docs/saves.md has the rules.
local arguments = require("tickwood.arguments")
local blame = require("tickwood.blame")
local core = require("tickwood.core")
local programs = require("tickwood.programs")
blame.exempt()

local reload = {}

local function check_subject(subject, wanted, usage)
  if core.type(subject) ~= wanted then
    blame.raise("Reload: expected the %s, got %s; write %s", wanted, arguments.show(subject), usage)
  end
end

---`agent:Reload`.
---@param agent tickwood.Agent
---@param node tickwood.Node
function reload.agent(agent, node, ...)
  check_subject(agent, "agent", "agent:Reload(node)")
  arguments.no_more("Reload", "agent:Reload(node)", ...)
  core.reload(agent, programs.of(arguments.check("Reload", "the tree", "node", node)))
end

---`world:Reload`.
---@param world tickwood.World
---@param old tickwood.Node
---@param new tickwood.Node
---@return integer count how many agents it moved
function reload.world(world, old, new, ...)
  check_subject(world, "world", "world:Reload(old, new)")
  arguments.no_more("Reload", "world:Reload(old, new)", ...)
  arguments.check("Reload", "the old tree", "node", old)
  local program = programs.of(arguments.check("Reload", "the new tree", "node", new))
  return (core.reload_world(world, program, old))
end

return reload
